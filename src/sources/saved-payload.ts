import type { RawPayload } from '../payload/decode';
import { redact } from '../payload/redact';
import { hidesPlan } from '../system/environment';
import { replaceFile } from '../system/files';
import { attempt } from '../system/last-error';
import { statePath } from '../system/paths';

export const lastPayloadFile = () => statePath('last-payload.json');

export function saveForDebugging(payload: RawPayload): void {
  if (process.env.AGY_GLANCE_DEBUG !== '1' && process.env.AGY_POWERLINE_DEBUG !== '1') return;
  attempt('saving the payload', () => replaceFile(lastPayloadFile(), redact(payload, hidesPlan())));
}
