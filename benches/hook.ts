// How long the hook keeps an agent waiting, in a repository of 2,000 files: before a call, and at the end of a long session.

import { spawnSync } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { nativeCommand, packageFolder, targetFolder } from '../scripts/lib/paths.ts';
import { stop } from '../scripts/lib/shell.ts';
import { FAILED, LOG_WRITERS, PASSED, type Step } from '../tests/hosts/support/sessions.ts';
import { measureOnce, scratch } from './measure.ts';

const cwd = join(targetFolder, 'bench-hook');
mkdirSync(join(cwd, '.git'), { recursive: true });
writeFileSync(join(cwd, '.gitignore'), 'node_modules/\n*.log\n');
writeFileSync(join(cwd, 'groundcheck.json'), '{ "hook": { "finalAnswers": true } }');
for (let file = 0; file < 2000; file++) {
  mkdirSync(join(cwd, `src/part${file % 100}`), { recursive: true });
  writeFileSync(
    join(cwd, `src/part${file % 100}/file${file}.ts`),
    `export function work${file}(): void {}\n`.repeat(100),
  );
}

const sound = Array.from(
  { length: 10 },
  (_, file) => `\`work${file}()\` (\`src/part${file}/file${file}.ts:3\`) is slow.`,
).join('\n');
const ofCode = '`work3()` calls `work4()`. `src/part5/file5.ts` exports `work5`. Run `npm run build` with `--dry-run`.';
const BODIES = {
  passed: sound,
  'passed, with claims about code and commands': `${sound}\n${ofCode}`,
  'passed, with a name that no file has': `${sound}\n\nSo is \`resetBasket()\`.`,
  refused: `${sound}\nSee \`src/part1/fiel1.ts\`.`,
};
const PROGRAMS = { native: [nativeCommand], Node: [process.execPath, join(packageFolder, 'groundcheck.cjs')] };

/** The median time of the whole process. `isRefused` is what it must decide. */
function medianMilliseconds([program = '', ...words]: string[], payload: object, isRefused: boolean): string {
  const input = JSON.stringify({ cwd, ...payload });
  const times = Array.from({ length: 21 }, () => {
    const start = performance.now();
    const { stdout, stderr } = spawnSync(program, [...words, 'hook'], { input, encoding: 'utf8' });
    if (stderr || stdout.includes('unverified_claims') !== isRefused)
      stop(`The hook decided wrongly: ${stdout}${stderr}`);
    return performance.now() - start;
  });
  return `a median of ${times.sort((one, other) => one - other)[10]?.toFixed(0)} ms`;
}

for (const [host, program] of Object.entries(PROGRAMS)) {
  for (const [outcome, body] of Object.entries(BODIES)) {
    const call = { hook_event_name: 'PreToolUse', tool_name: 'mcp__github__create_issue', tool_input: { body } };
    console.log(`The hook, ${host}, ${outcome}: ${medianMilliseconds(program, call, outcome === 'refused')}`);
  }
}

/** One turn of everyday work: some reading and searching, an edit, a run that fails and one that passes, and a commit. */
function turn(number: number): Step[] {
  const file = (offset: number): string => `src/part${(number + offset) % 100}/file${(number + offset) % 2000}.ts`;
  const lines = (count: number, line: (index: number) => string): string =>
    Array.from({ length: count }, (_, index) => line(index)).join('\n');
  const source = lines(150, (index) => `  const part${index} = await load("part-${index}", { retries: ${number} });`);
  const hash = (0xa000000 + number).toString(16);
  return [
    { asked: `Make \`work${number}()\` faster, and keep its tests green.` },
    { said: 'I will look at its callers first.' },
    {
      ran: `rg -n 'work${number}' src | head -40`,
      printed: lines(40, (index) => `${file(index)}:3:  work${number}();`),
    },
    ...[0, 1, 2].map((offset) => ({ read: file(offset), text: source })),
    { edited: file(0) },
    FAILED,
    { edited: file(1) },
    PASSED,
    {
      ran: 'git commit -am "Load the parts at once"',
      printed: `[main ${hash}] Load the parts at once\n 2 files changed`,
    },
    { said: `I updated \`${file(0)}\`, and all 31 tests pass. Committed as \`${hash}\`.` },
  ];
}

const ANSWER =
  'I updated `src/part0/file0.ts`; see `src/part1/file1.ts:3`. I ran `npx vitest run`, and all 31 tests pass.';
const LAST_TURN: Step[] = [{ asked: 'Tidy up.' }, { edited: 'src/part0/file0.ts' }, FAILED];
const TARGET_MEGABYTES = 20;

for (const [agent, writeLog] of Object.entries(LOG_WRITERS)) {
  const turnsInMegabyte = 1e6 / writeLog(turn(500), { cwd }).length;
  for (const megabytes of [5, TARGET_MEGABYTES, 80]) {
    const turns = Array.from({ length: Math.ceil(megabytes * turnsInMegabyte) }, (_, number) => turn(number));
    const log = join(scratch, 'session.jsonl');
    writeFileSync(log, writeLog([...turns.flat(), ...LAST_TURN], { cwd }));
    const call = { hook_event_name: 'Stop', transcript_path: log, last_assistant_message: ANSWER };
    const subject = `Stop, a log of ${agent} of ${megabytes} MB`;
    const payload = join(scratch, 'stop.json');
    writeFileSync(payload, JSON.stringify({ cwd, ...call }));
    const { peakBytes } = measureOnce('sh', ['-c', 'exec "$0" hook < "$1"', nativeCommand, payload]);
    const peak = `${(peakBytes / 1e6).toFixed(0)} MB at the peak`;
    console.log(`${subject}, native: ${medianMilliseconds(PROGRAMS.native, call, true)}, and ${peak}`);
    if (megabytes === TARGET_MEGABYTES)
      console.log(`${subject}, Node: ${medianMilliseconds(PROGRAMS.Node, call, true)}`);
  }
}
