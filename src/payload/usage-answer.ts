// The answer of `agy usage --json`: a fresh reading that the user can hand us. Before agy 1.5.22 it comes from
// `agy -p /usage --output-format json`, or `stream-json`.
import * as z from 'zod/mini';
import { hideLookalikes } from '../text/sanitize';
import { knownFields } from './decode';
import { parseQuota } from './quota';
import type { Bucket } from './session';

export type UsageAnswer = { kind: 'answer'; buckets: Bucket[] } | { kind: 'refused'; cause: string };

const command = z.optional(z.object({ name: z.string(), data: z.optional(z.unknown()) }));
const outcome = { command, status: z.optional(z.string()) };
/** With `stream-json`, the object that `json` would print is inside the `result` line. */
const message = z.object({ ...outcome, result: z.optional(z.object(outcome)) });
const groups = z.object({
  groups: z.array(z.object({ buckets: z.optional(z.array(z.looseObject({ id: z.string() }))) })),
});

const refuse = (cause: string): UsageAnswer => ({ kind: 'refused', cause });

/** One JSON value, or one on each line. */
function valuesIn(text: string): unknown[] | undefined {
  for (const parts of [[text], text.split(/[\r\n]+/)]) {
    try {
      return parts.filter((part) => part.trim() !== '').map((part) => JSON.parse(part));
    } catch {
      // Not a single JSON value: try one value per line next.
    }
  }
  return undefined;
}

export function parseUsageAnswer(bytes: Buffer, now: number): UsageAnswer {
  // `trim` also removes a BOM.
  const text = bytes.toString().trim();
  if (text === '') return refuse('it is empty');
  if (text.includes('\0')) return refuse('it is not UTF-8');
  const values = valuesIn(text);
  if (!values) return refuse('it is not whole JSON, so was it cut short, or is --json missing');

  const outcomes = values.flatMap((value) => message.safeParse(value).data ?? []).map((each) => each.result ?? each);
  const answer = outcomes.findLast((each) => each.command?.name === 'usage');
  const status = (answer ?? outcomes.at(-1))?.status;
  if (status !== undefined && status !== 'SUCCESS') return refuse('agy reports that the run failed');
  if (!answer) return refuse(status ? 'the prompt went to the model, and not to /usage' : 'it is no answer of /usage');

  const listed = groups.safeParse(answer.command?.data).data?.groups.flatMap(({ buckets = [] }) => buckets) ?? [];
  const { quota } = knownFields({ quota: Object.fromEntries(listed.map((bucket) => [bucket.id, bucket])) });
  const { buckets } = parseQuota(quota, now, hideLookalikes);
  if (!buckets.some(({ remaining }) => remaining !== undefined)) return refuse('it has no bucket with a figure');
  return { kind: 'answer', buckets };
}
