// A real repository with what a host could judge in its own way, and the questions to put to each about it.

import { readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { command } from './command.ts';
import { folderWith, git } from './folder.ts';

export const root = folderWith({
  '.gitignore': 'dist/\nvendor/\n',
  'src/pool.ts': 'export const POOL_SIZE = 4;\n',
  'vendor/kept.js': 'export const KEPT = 1;\n',
  'dist/stale.js': 'export function stale() {}\n',
  'out/r.md': 'A report.\n',
  'out/r.json': '{ "a": "report" }\n',
});
git(root, 'init', '-q');
git(root, 'add', '--force', '.gitignore', 'src', 'vendor');
git(root, 'commit', '-qm', 'a');
git(root, 'worktree', 'add', '-q', '.claude/worktrees/w1');
writeFileSync(join(root, '.claude/worktrees/w1/src/extra.ts'), 'export function onlyThere() {}\n');

// Both sidecars could be those of `r.json` by their names. The one that is for `r.md` no longer fits its payload.
const seal = ['--from', 'apivr@1.0.0', '--to', 'vigil@1.0.0'];
command(['envelope', 'seal', 'out/r.md', ...seal], '', { cwd: root });
command(['envelope', 'seal', 'out/r.json', '--output', 'out/r.json.envelope.json', ...seal], '', { cwd: root });
writeFileSync(join(root, 'out/r.md'), 'Another report.\n');

/** Every file in the folder, git's own too, as a list of bytes. */
export const FILES = Object.fromEntries(
  readdirSync(root, { recursive: true })
    .filter((path) => statSync(join(root, path)).isFile())
    .map((path) => [path.replaceAll('\\', '/'), [...readFileSync(join(root, path))]]),
);

/** Each text, and the status of its first claim. */
export const CLAIMS = {
  'an absolute path': [`See \`${root}/src/pool.ts:1\`.`, 'confirmed'],
  'a missing absolute path': [`See \`${root}/src/gone.ts\`.`, 'refuted'],
  'ignored build output': ['See `dist/stale.js:1`.', 'unchecked'],
  'a name that only build output has': ['See `stale.js:1`.', 'refuted'],
  'an ignored file that is tracked': ['See `vendor/kept.js:90`.', 'refuted'],
  'a nested worktree': ['The function `onlyThere()` is in `src/extra.ts`.', 'refuted'],
  'a line number past 2^32': ['See `src/pool.ts:4294967297`.', 'refuted'],
};

/** Each payload, and the sidecars that are its own. */
export const PAYLOADS = { 'out/r.json': ['out/r.json.envelope.json'], 'out/r.md': ['out/r.envelope.json'] };

const issue = (body) => ({ tool: 'Bash', input: { command: `gh issue create --title Leak --body '${body}'` } });
const write = (content) => ({ tool: 'Write', input: { file_path: `${root}/plan.md`, content } });

/** Each call of an agent, and the decision on it. */
export const TOOL_CALLS = {
  'a true issue': [issue('See `src/pool.ts:1`.'), 'allow'],
  'an issue about a nested worktree': [issue('See `src/extra.ts`.'), 'refuse'],
  'a plan with a wrong line': [write(`See \`${root}/src/pool.ts:4294967297\`.`), 'refuse'],
};
