// Traces on real folders, with several writers, and with a real coverage tool.

import assert from 'node:assert/strict';
import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { appendTrace, auditTrace, rankLines, resumeTrace, Workspace } from 'groundcheck';
import { nativeCommand } from '../../scripts/lib/paths.ts';
import { example, REFUNDS } from './support/calls.ts';
import { command } from './support/command.ts';
import { callJco, fromWit, toWit, underJco } from './support/component.ts';
import { folderWith } from './support/folder.ts';

const honest = example('trace/honest.jsonl');
const json = (cwd, args, input) => JSON.parse(command(['trace', ...args, '--format', 'json'], input, { cwd }).stdout);

test('eight processes that append at once give unbroken numbering', async () => {
  const cwd = folderWith({});
  const writer = async (_, who) => {
    for (let turn = 0; turn < 15; turn++) {
      const child = spawn(nativeCommand, ['trace', 'append', 'new/folder/t.jsonl'], { cwd });
      child.stdin.end(JSON.stringify({ type: 'PATH', id: `${who}-${turn}`, description: 'x'.repeat(9000) }));
      assert.deepEqual(await once(child, 'exit'), [0, null]);
    }
  };
  await Promise.all(Array.from({ length: 8 }, writer));
  const lines = readFileSync(join(cwd, 'new/folder/t.jsonl'), 'utf8').trimEnd().split('\n');
  assert.deepEqual(
    lines.map((line) => Number(line.slice(0, 4))),
    lines.map((_, index) => index + 1),
  );
  const { findings, details } = json(cwd, ['resume', 'new/folder/t.jsonl']);
  assert.deepEqual([findings, details.paths.length], [[], 120]);
});

test('every host gives the same next line, also after a torn one', async () => {
  const [torn, record] = [
    honest.slice(0, honest.indexOf('0009:') + 40),
    '{"type":"PATH_RESULT","path_id":"P1","status":"PASS"}',
  ];
  const cwd = folderWith({ ...REFUNDS, 't.jsonl': torn });
  const printed = json(cwd, ['append', 't.jsonl'], record);
  assert.equal(readFileSync(join(cwd, 't.jsonl'), 'utf8'), torn + printed.details.text);
  assert.deepEqual(await appendTrace(torn, { record: JSON.parse(record), files: REFUNDS }), printed);
  const options = { files: REFUNDS, record: { tag: 'text', val: record } };
  assert.deepEqual(callJco(await underJco(), toWit({ call: 'appendTrace', text: torn, options })), printed);
  assert.deepEqual(json(cwd, ['resume', 't.jsonl']).details.queue, ['P2', 'P3', 'P4']);
});

test('a bad record makes no file, and a repair replaces none', () => {
  const old = honest.replaceAll(/^\d+:/gm, '');
  const cwd = folderWith({ 'old.jsonl': old });
  const status = (args, input) => command(['trace', ...args], input, { cwd }).status;
  assert.deepEqual([status(['append', 'new.jsonl'], '{}'), existsSync(join(cwd, 'new.jsonl'))], [2, false]);
  assert.deepEqual(
    [[], [], ['--output', 'old.jsonl']].map((more) => status(['repair', 'old.jsonl', ...more])),
    [0, 2, 2],
  );
  assert.deepEqual(
    ['old.jsonl', 'old.repaired.jsonl'].map((name) => readFileSync(join(cwd, name), 'utf8')),
    [old, honest],
  );
  assert.equal(command(['trace', 'repair', '-'], old).stdout, honest);
});

test('cited files may be ignored by git or named by their ends, and may not lead outside', () => {
  const verdict = (cwd) => json(cwd, ['audit', '-'], honest).verdict;
  assert.equal(verdict(folderWith({ ...REFUNDS, '.gitignore': 'src/\n' })), 'pass');
  assert.equal(verdict(folderWith({ 'shop/src/refund.py': REFUNDS['src/refund.py'] })), 'pass');
  const linked = folderWith({});
  symlinkSync(join(folderWith(REFUNDS), 'src'), join(linked, 'src'));
  assert.equal(verdict(linked), 'inconclusive');
});

test('the package reads only the cited files, and gives no pass without them', async () => {
  const asked = [];
  const files = new Workspace({ 'src/refund.py': null, 'plan.md': null }, (path) => asked.push(path) && REFUNDS[path]);
  assert.deepEqual([(await auditTrace(honest, { files })).verdict, asked], ['pass', ['src/refund.py']]);
  for (const { verdict, needs } of [await auditTrace(honest), await resumeTrace(honest)])
    assert.deepEqual([verdict, needs], ['inconclusive', ['src/refund.py']]);
  const bad = [
    auditTrace({}),
    resumeTrace('', { lcov: '' }),
    appendTrace(''),
    rankLines('a'),
    rankLines([{ lcov: '', passed: false }]),
  ];
  assert.deepEqual(
    (await Promise.all(bad)).map(({ verdict }) => verdict),
    Array(5).fill('invalid'),
  );
});

const MIDDLE = `export function middle(a, b, c) {
  if (b < c) {
    if (a < b) {
      return b;
    }
    if (a < c) {
      return b; // The planted bug: it should be a.
    }
    return c;
  }
  if (a > b) {
    return b;
  }
  return Math.max(a, c);
}
`;

test("with LCOV from Node's test runner, a planted bug ranks first", async () => {
  const cases = [
    [2, 1, 3],
    [5, 3, 9],
    [3, 3, 5],
    [1, 2, 3],
    [3, 2, 1],
    [5, 3, 4],
    [1, 3, 2],
  ];
  const testOf = (
    numbers,
  ) => `import assert from 'node:assert'; import { test } from 'node:test'; import { middle } from './middle.mjs';
    test('middle', () => assert.equal(middle(${numbers}), ${numbers.toSorted()[1]}));`;
  const cwd = folderWith({
    'middle.mjs': MIDDLE,
    ...Object.fromEntries(cases.map((numbers, at) => [`${at}.test.mjs`, testOf(numbers)])),
  });
  const { NODE_TEST_CONTEXT: _, ...env } = process.env;
  const tests = cases.map((_, at) => {
    const name = `${at}.info`;
    const args = [
      '--test',
      '--experimental-test-coverage',
      '--test-reporter=lcov',
      `--test-reporter-destination=${name}`,
      `${at}.test.mjs`,
    ];
    const passed = spawnSync(process.execPath, args, { cwd, env }).status === 0;
    return { name, passed, lcov: readFileSync(join(cwd, name), 'utf8') };
  });
  const named = (passed) => tests.filter((run) => run.passed === passed).map(({ name }) => name);
  const printed = json(cwd, ['rank', '--failing', ...named(false), '--passing', ...named(true)]);
  const [first] = printed.details.lines;
  assert.deepEqual([first.rank, first.file, first.line, first.failing, first.passing], [1, 'middle.mjs', 7, 2, 1]);
  assert.deepEqual(await rankLines(tests), printed);
  const runs = tests.map((run) => ({ ...run, lcov: { tag: 'text', val: run.lcov } }));
  assert.deepEqual(fromWit((await underJco()).rankLines(runs, {})), printed);
});
