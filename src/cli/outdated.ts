import { runtimeState } from '../install/runtime';

/** agy runs a copy of the program, which an update of the package doesn't touch. It may not know newer settings. */
export function warnIfRuntimeIsOutdated(): void {
  if (runtimeState() !== 'outdated') return;
  process.stderr.write('The bar in agy is from another version of agy-glance. To update it, run: agy-glance init\n');
}
