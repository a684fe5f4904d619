import type { Config } from '../config/config';
import type { Scenario } from '../payload/samples';
import type { Bar } from '../render/bar';
import { sampleBar } from '../render/sample';
import { localized } from '../sources/config-file';
import { colorDepth, hidesPlan } from '../system/environment';

/** The built-in sample as this terminal would show it now. */
export function sampleBarHere(scenario: Scenario, config: Config, width: number): Bar {
  return sampleBar(localized(config), {
    scenario,
    width,
    depth: colorDepth(),
    now: Date.now(),
    hidesPlan: hidesPlan(),
  });
}
