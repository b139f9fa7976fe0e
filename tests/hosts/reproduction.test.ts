// `repro run` on real programs.

import assert from 'node:assert/strict';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { setTimeout } from 'node:timers/promises';
import { parse } from 'yaml';
import { command } from './support/command.ts';
import { folderWith } from './support/folder.ts';
import { env } from './support/runners/environment.ts';

const node = process.execPath;

function run(files, words, flags = []) {
  const cwd = folderWith(files);
  const { status, stdout, stderr } = command(['repro', 'run', '--format', 'json', ...flags, '--', ...words], '', {
    cwd,
    env,
  });
  if (status === 2) return { cwd, status, stderr };
  const record = parse(readFileSync(join(cwd, 'reproduction.md'), 'utf8').split(/^---$/m)[1]);
  return { cwd, status, record, details: JSON.parse(stdout).details };
}

const failsOn = (attempts) => ({
  'a.cjs': `const fs = require('fs'); fs.appendFileSync('count', '.');
    if ([${attempts}].includes(fs.statSync('count').size)) throw new RangeError('late by ' + Math.random() + 'ms');`,
});

test('stable, flaky, intermittent and passing commands', () => {
  const outcome = (attempts) => {
    const { status, details } = run(failsOn(attempts), [node, 'a.cjs']);
    return [status, details.determinism, details.attempts.length, details.ci95];
  };
  assert.deepEqual(outcome([1, 2]), [0, 'stable', 2, null]);
  assert.deepEqual(outcome([1, 3, 4, 6, 7]), [0, 'flaky', 7, [0.38, 0.96]]);
  assert.deepEqual(outcome([2, 5]), [1, 'intermittent', 7, [0.04, 0.62]]);
  assert.deepEqual(outcome([]), [1, 'not_reproduced', 2, null]);
});

test('no shell reads the command', () => {
  const { cwd, record } = run({}, ['false', '$(touch made); *']);
  assert.equal(record.failure_signature.command, "false '$(touch made); *'");
  assert.ok(!existsSync(join(cwd, 'made')));
});

test('an attempt that does not end is stopped, with what it started', async () => {
  const { cwd, record } = run({}, ['sh', '-c', '(sleep 1.5; touch survived) & sleep 60'], ['--timeout', '1']);
  assert.equal(record.failure_signature.assertion, 'the command did not end within 1 s');
  await setTimeout(700);
  assert.ok(!existsSync(join(cwd, 'survived')));
});

test('a missing program is no failure to reproduce, and a record by another is kept', () => {
  assert.match(run({}, ['no-such-program']).stderr, /`no-such-program` cannot be run/);
  assert.match(run({ 'reproduction.md': 'mine' }, ['false']).stderr, /did not write it/);
});

test('a command that names what is not there never passes', () => {
  const python = process.env.TEST_PYTHON;
  const missed = [];
  for (const [files, ...words] of [
    [{}, node, 'nosuch.js'],
    [{}, node, '--test', 'nosuch.js'],
    [{ 'a.js': '' }, node, '--import', 'nosuch', 'a.js'],
    [{ 'a.js': '' }, node, '--require', 'nosuch', 'a.js'],
    [{}, python, 'nosuch.py'],
    [{}, python, '-m', 'pytestt'],
    [{}, python, '-m', 'nosuch.tests'],
    [{}, python, '-m', 'pytest', 'nosuch.py'],
    [{}, python, '-m', 'pytest', '--nosuch'],
    [{}, python, '-m', 'unittest', 'nosuch'],
    [{ 'a.py': '' }, python, '-m', 'unittest', 'a.NoSuch'],
    [{}, 'npm', 'test'],
    [{ 'package.json': '{}' }, 'npm', 'test'],
    [{ 'package.json': '{"scripts": {"test": "nosuch"}}' }, 'npm', 'test'],
    [{}, 'sh', 'nosuch.sh'],
    [{}, 'bash', 'nosuch.sh'],
    [{}, 'make'],
    [{ Makefile: 'all:\n' }, 'make', 'nosuch'],
    [{ Makefile: 'all:\n\tnosuch\n' }, 'make'],
    [{}, 'cargo', 'test'],
    [crate(''), 'cargo', 'test', '--test', 'nosuch'],
    [{}, 'go', 'test', './...'],
    [go(''), 'go', 'test', './nosuch'],
    [{}, 'ruby', 'nosuch.rb'],
    [{}, 'rspec', 'nosuch_spec.rb'],
    [{}, 'php', 'nosuch.php'],
    [{}, 'phpunit', 'NoSuch.php'],
    [{}, 'elixir', 'nosuch.exs'],
    [{}, 'bats', 'nosuch.bats'],
    [{}, 'java', 'NoSuch'],
    [{}, 'bun', 'nosuch.js'],
    [{}, 'deno', 'run', 'nosuch.js'],
    [{}, 'jest'],
  ]) {
    const { status, record } = run(files, words);
    const { assertion } = record.failure_signature;
    if (status !== 3 || !assertion.startsWith('nothing ran: ')) missed.push(`${words.join(' ')}: ${assertion}`);
  }
  assert.deepEqual(missed, []);
});

const pytest = [process.env.TEST_PYTHON, '-m', 'pytest'];
const crate = (code) => ({ 'Cargo.toml': '[package]\nname = "a"\nedition = "2021"\n', 'src/lib.rs': code });
const go = (body) => ({
  'go.mod': 'module a\n',
  'a_test.go': `package a\nimport "testing"\nfunc TestA(t *testing.T) {\n${body}\n}\n`,
});
const nodeTest = {
  'a.test.mjs':
    "import test from 'node:test';\nimport assert from 'node:assert';\ntest('a', () => assert.equal(1, 2));",
};

for (const [name, files, words, errorClass, assertion, frame] of [
  [
    'pytest',
    { 'test_a.py': 'def test_a():\n    assert object() is None\n' },
    pytest,
    'LOGIC_ERROR',
    /^assert <object object at <address>> is None$/,
    /^test_a\.py:2$/,
  ],
  [
    'pytest, an exception',
    { 'test_a.py': 'def f(p):\n    open(p / "x")\ndef test_a(tmp_path):\n    f(tmp_path)\n' },
    pytest,
    'RUNTIME_ERROR',
    /^FileNotFoundError: .*'<path>'$/,
    /^test_a\.py:2$/,
  ],
  [
    'pytest, a missing module',
    { 'test_a.py': 'import absent\n' },
    pytest,
    'ENVIRONMENT_ERROR',
    /No module named 'absent'/,
    /^test_a\.py:1$/,
  ],
  [
    'Python',
    { 'a.py': 'def f():\n    1 + ""\nf()\n' },
    [pytest[0], 'a.py'],
    'TYPE_ERROR',
    /^TypeError: unsupported/,
    /^a\.py:2 in f$/,
  ],
  [
    'cargo test',
    crate('#[test]\nfn b() { assert!(false) }\n#[test]\nfn a() { assert_eq!(1, 2) }'),
    ['cargo', 'test'],
    'LOGIC_ERROR',
    /left: 1 right: 2$/,
    /^src\/lib\.rs:4:\d+ in a$/,
  ],
  [
    'cargo, a compile error',
    crate('pub fn a() -> u8 { "" }'),
    ['cargo', 'test'],
    'BUILD_ERROR',
    /E0308/,
    /^src\/lib\.rs:1:/,
  ],
  [
    'node',
    { 'a.mjs': 'function f() { null.a; }\nf();' },
    [node, 'a.mjs'],
    'TYPE_ERROR',
    /^TypeError: Cannot read/,
    /^f \(a\.mjs:1:\d+\)$/,
  ],
  [
    'node --test',
    nodeTest,
    [node, '--test', '--test-reporter=tap'],
    'LOGIC_ERROR',
    /1 == 2/,
    /\(a\.test\.mjs:3:\d+\)$/,
  ],
  [
    'node --test, as a list',
    nodeTest,
    [node, '--test', '--test-reporter=spec'],
    'LOGIC_ERROR',
    /1 == 2/,
    /\(a\.test\.mjs:3:\d+\)$/,
  ],
  [
    'go test',
    go('t.Log("first")\nt.Errorf("got %p", t)'),
    ['go', 'test', '-v'],
    'LOGIC_ERROR',
    /^got <address>$/,
    /^a_test\.go:5 in TestA$/,
  ],
  [
    'go test, a panic',
    go('var m map[int]int\nm[1] = 1'),
    ['go', 'test'],
    'RUNTIME_ERROR',
    /^panic: assignment to entry in nil map$/,
    /^a_test\.go:5$/,
  ],
  ['go, a compile error', go('missing()'), ['go', 'test'], 'BUILD_ERROR', /^undefined: missing$/, /a_test\.go:4$/],
]) {
  test(`the signature of ${name}`, () => {
    const { determinism_verdict, failure_signature: signature } = run(files, words).record;
    assert.deepEqual([determinism_verdict, signature.error_class], ['stable', errorClass], JSON.stringify(signature));
    assert.match(signature.assertion, assertion);
    assert.match(signature.stack_top[0], frame);
  });
}
