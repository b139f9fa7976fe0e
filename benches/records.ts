// Fifty units against 5 MB of messages, and logs of up to 200 MB.

import { closeSync, openSync, rmSync, writeSync } from 'node:fs';
import { join } from 'node:path';
import { checkRecord } from 'groundcheck';
import { nativeCommand } from '../scripts/lib/paths.ts';
import { at, stop } from '../scripts/lib/shell.ts';
import { measure, scratch } from './measure.ts';
import { seeded } from './random.ts';
import { milliseconds, timed } from './timing.ts';

const { pick } = seeded(1);
const WORDS: string[] =
  'the queue cache we should keep "retry" after a `timeout` and then café write each file once so that 日本語 tests pass'.split(
    ' ',
  );
const sentence = (): string => Array.from({ length: 12 }, () => pick(WORDS)).join(' ');
const prose = (bytes: number): string => Array.from({ length: bytes / 68 }, sentence).join('.\n');

async function check(count: number, misquoted: number): Promise<void> {
  const spacing = Math.max(1, count / 50);
  const said = (unit: number): string => `Let us take option ${unit} for the queue, and look at it again in spring`;
  const texts = Array.from({ length: count }, () => prose(5e6 / count));
  const units = Array.from({ length: 50 }, (_, unit) => {
    const index = (unit * spacing) % count;
    texts[index] += `\n${said(unit)}.`;
    const quote = {
      source: `s${index + 1}`,
      quote: unit < misquoted ? said(unit).replace('spring', 'autumn') : said(unit),
    };
    return {
      key: `u${unit}`,
      kind: 'decision',
      stance: 'do',
      text: sentence(),
      evidence: [{ ...quote, role: 'states' }],
      adoption: [quote],
    };
  });
  const conversation = JSON.stringify(texts.map((text, index) => ({ id: `s${index + 1}`, role: 'owner', text })));
  const once = async (): Promise<void> => {
    const { details } = await checkRecord({ units }, { conversation });
    if (details.units.filter(({ state }) => state === 'active').length !== 50 - misquoted) stop('A verdict is wrong.');
  };
  const size = (Buffer.byteLength(conversation) / 1e6).toFixed(1);
  console.log(
    `50 units, ${misquoted} misquoted, against ${size} MB in ${count} messages: ${await timed(21, once, milliseconds)}`,
  );
}

/** Turns of a prompt, a reply, and tool output that is nine tenths of the whole. */
function writeLog(path: string, megabytes: number): void {
  const [file, prompt, reply, output] = [openSync(path, 'w'), prose(300), prose(1500), prose(20_000)];
  for (let turn = 0, written = 0; written < megabytes * 1e6; turn++) {
    const line = (type: string, part: number, content: unknown): string =>
      `${JSON.stringify({ type, uuid: `${turn}-${part}`, sessionId: 'a', promptId: `p${turn}`, message: { content } })}\n`;
    const result = [{ type: 'tool_result', tool_use_id: 'c', content: output }];
    written += writeSync(file, line('user', 0, prompt) + line('user', 1, result) + line('assistant', 2, reply));
  }
  closeSync(file);
}

await check(2500, 0);
await check(2500, 5);
await check(2500, 50);
await check(5, 0);

const log: string = join(scratch, 'log.jsonl');
const IN_NODE = `import { createReadStream } from 'node:fs'; import { readConversation } from '${at('pkg/dist/index.js')}';
  console.log(JSON.stringify((await readConversation(createReadStream(process.argv[1]))).verdict));`;
for (const megabytes of [20, 200]) {
  writeLog(log, megabytes);
  const hosts = {
    Node: measure(process.execPath, ['--input-type=module', '-e', IN_NODE, log]),
    native: measure(nativeCommand, ['record', 'messages', log, '--format', 'json']),
  };
  for (const [host, { cpuSeconds, peakBytes, stdout }] of Object.entries(hosts)) {
    if (!stdout.slice(0, 100).includes('"pass"')) stop('The log was not read.');
    console.log(
      `A log of ${megabytes} MB, ${host}: ${cpuSeconds.toFixed(2)} s of CPU, ${(peakBytes / 1e6).toFixed(0)} MB at the peak`,
    );
  }
}
rmSync(log);
