import { existsSync } from 'node:fs';
import { Failure } from '../../basics/failure';
import { ask, colors, say } from '../terminal';
import { importConfig } from './command';
import { installedConfigFile } from './source';

/** Offers the import if `init` replaced agy-powerline. The bar is installed by then, so a refusal isn't fatal. */
export async function offerImport(replacedCommand: string | undefined, mayAsk: boolean): Promise<void> {
  if (!/agy-powerline/i.test(replacedCommand ?? '') || !existsSync(installedConfigFile())) return;
  try {
    if (mayAsk && (await ask('Take over the bar that you made in agy-powerline?')))
      return await importConfig(undefined, {});
  } catch (error) {
    if (!(error instanceof Failure)) throw error;
    say(error.message);
  }
  say(`To take over your agy-powerline bar: ${colors.cyan('agy-glance config import')}`);
}
