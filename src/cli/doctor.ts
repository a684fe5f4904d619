import type { Command } from 'commander';
import { version } from '../../package.json';
import { loadConfig, rowsOf, typeOf } from '../config/config';
import { examine, type Finding } from '../install/doctor';
import { lastPayloadFile } from '../payload/debug';
import { decodePayload, MAX_PAYLOAD_BYTES } from '../payload/read';
import { redact } from '../payload/redact';
import { readBytes } from '../store/files';
import { clean } from '../text/clean';
import { colorDepth } from '../theme/depth';
import { colors, say } from './terminal';

const PAINT = { ok: colors.green, note: colors.yellow, fail: colors.red };

function forTerminal({ verdict, text, detail, remedy }: Finding): string[] {
  const below = [detail && colors.dim(clean(detail)), remedy].filter(Boolean);
  return [`${PAINT[verdict](verdict.padEnd(4))}  ${text}`, ...below.map((line) => `      ${line}`)];
}

/** Built from what is known to be public, and not by removing what is known to be private. */
function report(findings: Finding[]): string[] {
  const config = loadConfig();
  const saved = decodePayload(readBytes(lastPayloadFile(), MAX_PAYLOAD_BYTES + 1) ?? Buffer.alloc(0));
  const payload =
    saved !== 'nothing' && 'payload' in saved
      ? ['```json', `${redact(saved.payload)}\`\`\``]
      : ['None saved. To add one, start agy with `AGY_GLANCE_DEBUG=1` and run this again.'];
  return [
    '### agy-glance doctor',
    '',
    `- agy-glance ${version} on ${process.platform} ${process.arch}, ${colorDepth()}-bit colour`,
    `- Theme ${config.theme}, style ${config.style}, glyphs ${config.glyphs}, ambiguous width ${config.ambiguousWidth}`,
    `- Rows: ${rowsOf(config)
      .map((row) => row.map(typeOf).join(' '))
      .join(' / ')}`,
    '',
    '| Result | Finding | Remedy |',
    '| --- | --- | --- |',
    ...findings.map(
      ({ verdict, text, remedy = '' }) => `| ${verdict} | ${text.replace(/[|<[*]/g, '\\$&')} | ${remedy} |`,
    ),
    '',
    '### Last payload',
    '',
    ...payload,
  ];
}

export function addDoctor(program: Command): void {
  program
    .command('doctor')
    .description('check the installation; exit 1 if it needs mending')
    .option('--report', 'print Markdown for an issue, without anything personal')
    .action((options: { report?: boolean }) => {
      const findings = examine();
      say(...(options.report ? report(findings) : findings.flatMap(forTerminal)));
      process.exitCode = findings.some(({ verdict }) => verdict === 'fail') ? 1 : 0;
    });
}
