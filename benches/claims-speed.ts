// The native command on a plan of 50 kB, in a small repository and a large one, and on ten times as much.

import { spawnSync } from 'node:child_process';
import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { nativeCommand } from '../scripts/lib/paths.ts';
import { stop } from '../scripts/lib/shell.ts';
import { CORPUS, PROJECT } from './claims/corpus.ts';
import { exempt, PLANTERS, plant } from './claims/planted.ts';
import { scratch } from './measure.ts';
import { milliseconds, timed } from './timing.ts';

const root: string = join(scratch, 'repository');

function write(path: string, text: string): void {
  mkdirSync(dirname(join(root, path)), { recursive: true });
  writeFileSync(join(root, path), text);
}

const PROSE =
  'The change keeps the queue small, and lets a worker pick up where another one stopped. Callers see the same ' +
  'results as before, so the first step can be released by itself. After that we measure again under real load, ' +
  'and decide whether the second step is worth its cost. Nothing else in this part of the system is affected.\n\n';

/** Claims that name their files, of which a tenth is false, with `between` after each. */
function plan(bytes: number, between: string): string {
  const { value: _, ...others } = PLANTERS;
  const planters = Object.values({ ...others, exempt });
  let text = '';
  for (let index = 0; text.length < bytes; index++) {
    const planter = planters[index % planters.length] ?? exempt;
    text += `${plant(planter, Object.values(CORPUS).flat(), index % 11 > 0, 1)}\n\n${between}`;
  }
  return text;
}

rmSync(root, { recursive: true, force: true });
for (const [path, text] of Object.entries({ ...PROJECT, '.gitignore': 'dist/\n*.log\n' })) write(path, text);
// With the prose, claims are about as dense as in the plans that agents write.
const PLANS = {
  '50 kB': plan(50e3, PROSE),
  '500 kB': plan(500e3, PROSE),
  '50 kB and no prose': plan(50e3, ''),
  // No file is named for it, so all source files are searched.
  '50 kB and a constant that no file has': `${plan(50e3, PROSE)}\`MAX_UNHEARD_OF\` is 5.`,
};
let count: number = Object.keys(PROJECT).length;
for (const size of [2000, 100_000]) {
  for (; count < size; count++)
    write(
      `packages/p${count >> 9}/m${count >> 4}/unit${count}.ts`,
      `export const unit${count} = ${count};\n`.repeat(40),
    );
  for (const [name, input] of Object.entries(PLANS)) {
    let stdout = '';
    const once = (): void => {
      const args = ['claims', 'check', '-', '--root', root, '--format', 'json'];
      stdout = spawnSync(nativeCommand, args, { input, encoding: 'utf8', maxBuffer: 1 << 28 }).stdout;
    };
    const time = await timed(21, once, milliseconds);
    const { verdict, details } = JSON.parse(stdout);
    if (verdict !== 'fail') stop('The verdict is wrong.');
    console.log(`A plan of ${name} with ${details.claims.length} claims, ${size} files: ${time}`);
  }
}
rmSync(root, { recursive: true });
