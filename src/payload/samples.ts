import { DAY, HOUR, MINUTE, SECOND } from '../basics/time';
import { formatIso } from '../text/time';
import type { RawPayload } from './decode';

export const SCENARIOS = ['calm', 'alarmed'] as const;
export type Scenario = (typeof SCENARIOS)[number];

/** A made-up payload that gives every segment something to say. */
export function samplePayload(scenario: Scenario, now: number): RawPayload {
  const isCalm = scenario === 'calm';
  const bucket = (remaining: number, wait: number) => ({
    remaining_fraction: remaining,
    reset_time: formatIso(now + wait),
    reset_in_seconds: wait / SECOND,
  });
  return {
    cwd: '/home/user/code/shop',
    conversation_title: 'Fix the checkout total',
    model: { id: 'Gemini 4 Neon (High)', display_name: 'Gemini 4 Neon (High)', effort: 'high' },
    version: '1.5.16',
    agent_state: isCalm ? 'working' : 'tool_use',
    tool_confirmation_pending: !isCalm,
    cycle_mode: 'auto',
    plan_tier: 'Google AI Pro',
    sandbox: { enabled: true },
    artifact_count: 2,
    cost: { total_usd: 0.84, subagent_usd: 0, estimated: true },
    context_window: {
      total_input_tokens: 125_829,
      total_output_tokens: 18_400,
      context_window_size: 1_048_576,
      used_percentage: 12,
      current_usage: { input_tokens: 9800, cache_creation_input_tokens: 0, cache_read_input_tokens: 112_700 },
    },
    quota: {
      'gemini-5h': bucket(0.62, 2 * HOUR + 6 * MINUTE),
      'gemini-weekly': bucket(isCalm ? 0.77 : 0.05, 3 * DAY + 4 * HOUR),
      '3p-5h': bucket(1, 5 * HOUR),
      '3p-weekly': bucket(0.74, 2 * DAY + 7 * HOUR),
    },
    terminal_width: 120,
  };
}
