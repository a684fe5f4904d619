import { Failure, USAGE } from '../../basics/failure';
import { accountNameIn, type Config } from '../../config/config';
import { accountIds } from '../../sources/history';
import { lastSeen } from '../../sources/last-seen';
import { findName, suggest } from '../../text/names';

/** An account as people know it: by its name if it has one. */
export const accountLabel = (id: string, config: Config) => accountNameIn(config, id) ?? id;

/** The id of the account that `--account` names, or else of the one last seen under this HOME. */
export function chooseAccount(typed: string | undefined, config: Config): string | undefined {
  if (typed === undefined) return lastSeen()?.account;
  const ids = [...new Set([...accountIds(), ...Object.keys(config.accounts)])];
  const matches = ids.filter((id) => findName(typed, [id, accountLabel(id, config)]));
  if (matches.length > 1)
    throw new Failure(`Several accounts are called "${typed}". Give an id: ${matches.join(', ')}.`, USAGE);
  if (matches.length === 1) return matches[0];
  const labels = ids.map((id) => accountLabel(id, config));
  const remedy = labels.length > 0 ? suggest(typed, labels) : 'Start agy and sign in, so that the bar sees one.';
  throw new Failure(`There is no account "${typed}". ${remedy}`, USAGE);
}
