import { isKnownModel } from '../../quota/families';
import { judge } from '../../quota/gate';
import type { StoredWindow } from '../../quota/report';
import { Failure, USAGE } from '../../text/failure';
import { findName } from '../../text/names';
import { MINUTE } from '../../text/time';
import { say } from '../terminal';

const EXIT_CODES = { enough: 0, 'not enough': 1, 'no fresh reading': 3 };
const DEFAULT_MAX_AGE = 30 * MINUTE;

export interface GateOptions {
  json?: boolean;
  model?: string;
  min?: number;
  maxAge?: number;
}

/** Says whether a model has enough quota left, and sets the exit code to match. */
export function runGate(windows: StoredWindow[], options: GateOptions, now: number): void {
  const { model, min, maxAge = DEFAULT_MAX_AGE, json } = options;
  if (model === undefined || min === undefined || json) {
    throw new Failure(
      'The check takes --model and --min together, and no --json:\nagy-glance quota --model flash --min 20',
      USAGE,
    );
  }
  const families = windows.map(({ family }) => family);
  if (!isKnownModel(model) && !findName(model, families)) {
    throw new Failure(
      `"${model}" is no model or family that we know.\nTry gemini, flash, pro, argon, claude or gpt, or a model's full name.`,
      USAGE,
    );
  }
  const { answer, reason } = judge(windows, { model, min, maxAge }, now);
  say(`${answer}: ${reason}`);
  process.exitCode = EXIT_CODES[answer];
}
