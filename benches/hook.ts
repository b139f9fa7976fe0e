// How long the hook keeps an agent waiting, in a repository of 2,000 files.

import { spawnSync } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { nativeCommand, packageFolder, targetFolder } from '../scripts/lib/paths.ts';
import { stop } from '../scripts/lib/shell.ts';

const cwd = join(targetFolder, 'bench-hook');
mkdirSync(join(cwd, '.git'), { recursive: true });
writeFileSync(join(cwd, '.gitignore'), 'node_modules/\n*.log\n');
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
const BODIES = { passed: sound, refused: `${sound}\nSee \`src/part1/fiel1.ts\`.` };
const PROGRAMS = { native: [nativeCommand], Node: [process.execPath, join(packageFolder, 'groundcheck.cjs')] };

for (const [host, [program = '', ...words]] of Object.entries(PROGRAMS)) {
  for (const [outcome, body] of Object.entries(BODIES)) {
    const input = JSON.stringify({
      hook_event_name: 'PreToolUse',
      cwd,
      tool_name: 'mcp__github__create_issue',
      tool_input: { body },
    });
    const times = Array.from({ length: 21 }, () => {
      const start = performance.now();
      const { stdout } = spawnSync(program, [...words, 'hook'], { input, encoding: 'utf8' });
      if (stdout.includes('deny') !== (outcome === 'refused')) stop(`The call was not ${outcome}: ${stdout}`);
      return performance.now() - start;
    });
    console.log(
      `The hook, ${host}, ${outcome}: a median of ${times.sort((one, other) => one - other)[10]?.toFixed(0)} ms`,
    );
  }
}
