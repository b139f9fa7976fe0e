// The hooks for pre-commit, run by the real one in `git commit`.

import assert from 'node:assert/strict';
import { execFileSync, spawnSync } from 'node:child_process';
import { mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { test } from 'node:test';
import { parse, stringify } from 'yaml';
import { packageFolder } from '../../scripts/lib/paths.ts';
import { at, output } from '../../scripts/lib/shell.ts';
import { MANUAL } from './support/action.ts';
import { folderWith, git } from './support/folder.ts';
import { binary, copyOfRepository, program, TAG } from './support/release.ts';

const HOOKS = parse(readFileSync(at('.pre-commit-hooks.yaml'), 'utf8'));
const IMAGE = readFileSync(at('docs/playground.png'));
const FALSE_CLAIM = 'See `src/gone.ts`.\n';

function commitAll(folder) {
  git(folder, 'init', '-q');
  git(folder, 'add', '.');
  git(folder, 'commit', '-qm', 'Start');
}

const hookRepository = copyOfRepository(['.pre-commit-hooks.yaml', 'scripts/run-installed.sh']);
commitAll(hookRepository);
git(hookRepository, 'tag', TAG);
const home = folderWith({});

/** A project with one true claim and one old false one, and with the manual's settings for pre-commit but this hook. */
function projectWith(hook, { files = {}, command = binary } = {}) {
  const config = parse(/^```yaml\n(repos:.*?)^```/ms.exec(MANUAL)[1]);
  Object.assign(config.repos[0], { repo: hookRepository, hooks: [hook] });
  const cwd = folderWith({
    '.pre-commit-config.yaml': stringify(config),
    '.gitignore': 'node_modules\n',
    'docs/a.md': 'See `src/pool.ts`.\n',
    'docs/old.md': FALSE_CLAIM,
    'src/pool.ts': 'export const size = 3;\n',
    'src/main.ts': '',
    ...files,
  });
  commitAll(cwd);
  const env = { ...process.env, PRE_COMMIT_HOME: home, PATH: dirname(command) + delimiter + process.env.PATH };
  execFileSync(process.env.TEST_PYTHON, ['-m', 'pre_commit', 'install'], { cwd, env });

  const write = (path, content) => writeFileSync(join(cwd, path), content);
  function add(path, content) {
    write(path, content);
    git(cwd, 'add', path);
  }
  /** Git gives what a hook prints to standard error. */
  function commit(...flags) {
    const args = ['-c', 'user.name=t', '-c', 'user.email=t@example.invalid', 'commit', '-qm', 'Change', ...flags];
    const { status, stderr } = spawnSync('git', args, { cwd, env, encoding: 'utf8' });
    return `${status === 0 ? 'committed' : 'refused'}\n${stderr}`;
  }
  return { cwd, write, add, commit };
}

test('a true claim and an image are committed, whatever was false before', () => {
  const { add, commit } = projectWith({ id: 'groundcheck-installed' });
  add('docs/b.md', 'See `src/main.ts`.\n');
  assert.match(commit(), /^committed.*Passed/s);
  add('logo.png', IMAGE);
  assert.match(commit(), /^committed.*Passed/s);
});

test('renaming or deleting a cited file is refused, for a document that is not touched', () => {
  for (const change of [
    ['mv', 'src/pool.ts', 'src/workers.ts'],
    ['rm', 'src/pool.ts'],
  ]) {
    const { cwd, commit } = projectWith({ id: 'groundcheck-installed' });
    git(cwd, ...change);
    const result = commit();
    assert.match(result, /^refused.*exit code: 1.*docs\/a\.md:1/s);
    assert.doesNotMatch(result, /docs\/old\.md/);
  }
});

test('`git commit --all` is checked too, though git then has another index', () => {
  const { write, commit } = projectWith({ id: 'groundcheck-installed' });
  write('docs/a.md', FALSE_CLAIM);
  assert.match(commit('--all'), /^refused.*exit code: 1.*docs\/a\.md:1/s);
});

test('with `--fix` it mends the document and stops, and the next commit passes', () => {
  const { cwd, commit } = projectWith({ id: 'groundcheck-installed', args: ['--fix'] });
  git(cwd, 'mv', 'src/pool.ts', 'src/workers.ts');
  assert.match(commit(), /^refused.*files were modified by this hook/s);
  assert.equal(readFileSync(join(cwd, 'docs/a.md'), 'utf8'), 'See `src/workers.ts`.\n');
  git(cwd, 'add', 'docs');
  assert.match(commit(), /^committed.*Passed/s);
});

test('the hook for files checks the whole of a document, and skips what is excluded or of no kind', () => {
  const files = { 'groundcheck.json': JSON.stringify({ version: 2, exclude: ['docs/draft.md'] }) };
  const { add, commit } = projectWith({ id: 'groundcheck-files-installed' }, { files });
  add('logo.png', IMAGE);
  assert.match(commit(), /^committed/);
  add('style.css', 'a { color: red }\n');
  add('docs/draft.md', FALSE_CLAIM);
  assert.match(commit(), /^committed.*Passed/s);
  add('docs/old.md', `${FALSE_CLAIM}\nMore.\n`);
  assert.match(commit(), /^refused.*exit code: 1.*docs\/old\.md:1/s);
});

test("the npm package's command is taken before one on the PATH", () => {
  const { cwd, commit } = projectWith({ id: 'groundcheck-installed' }, { command: program('groundcheck', 'exit 9') });
  mkdirSync(join(cwd, 'node_modules/.bin'), { recursive: true });
  const ofPackage = program('groundcheck', `exec node '${join(packageFolder, 'groundcheck.cjs')}' "$@"`);
  symlinkSync(ofPackage, join(cwd, 'node_modules/.bin/groundcheck'));
  git(cwd, 'mv', 'src/pool.ts', 'src/workers.ts');
  assert.match(commit(), /^refused.*exit code: 1.*docs\/a\.md:1/s);
});

test('with no command installed, the hook says so', () => {
  const empty = folderWith({});
  const args = [at('scripts/run-installed.sh'), 'check'];
  const { status, stderr } = spawnSync('/bin/sh', args, { cwd: empty, env: { PATH: empty }, encoding: 'utf8' });
  assert.equal(status, 2);
  assert.match(stderr, /neither in node_modules nor on the PATH/);
});

test('each hook that is compiled does what the one for an installed command does', () => {
  const behaviour = ({ id, description, language, additional_dependencies, entry, ...rest }) => ({
    ...rest,
    words: entry.split(' ').slice(1),
  });
  const hook = (name) => behaviour(HOOKS.find(({ id }) => id === name));
  for (const id of ['groundcheck', 'groundcheck-files']) assert.deepEqual(hook(id), hook(`${id}-installed`));
});

test("the packages have what pre-commit's two runs of `cargo install` need", () => {
  const { packages } = JSON.parse(output('cargo', ['metadata', '--no-deps', '--format-version=1']));
  const targets = (folder, wanted) =>
    packages
      .find(({ manifest_path }) => manifest_path === at(folder, 'Cargo.toml'))
      .targets.filter(({ kind }) => kind.includes(wanted))
      .map(({ name }) => name);
  assert.notDeepEqual(targets('.', 'example'), []);
  for (const { entry, additional_dependencies } of HOOKS.filter(({ language }) => language === 'rust')) {
    const folder = additional_dependencies[0].replace('cli:--path=', '');
    assert.deepEqual(targets(folder, 'bin'), [entry.split(' ')[0]]);
  }
});
