// Systems through every host, with the options that the component's typed functions do not have.

import assert from 'node:assert/strict';
import { readdirSync } from 'node:fs';
import { test } from 'node:test';
import { checkModel, convertModel, formatReport, run, storyOf } from 'groundcheck';
import { packageFolder } from '../../scripts/lib/paths.ts';
import { at } from '../../scripts/lib/shell.ts';
import { openInChromium } from './support/browser.ts';
import { example } from './support/calls.ts';
import { command, flags, inNode, underWasi } from './support/command.ts';
import { runInJco, runInWasmtime, underJco } from './support/component.ts';
import { folderWith } from './support/folder.ts';

const files = Object.fromEntries(
  readdirSync(at('examples/protocols')).map((name) => [name, example(`protocols/${name}`)]),
);
const folder = folderWith(files);
const COMMIT = 'two-phase-commit.mmd';
const rendezvous = ['request', 'reply'];

/** The verdict, the files and the options. Several files are composed. */
const CALLS = [
  ['pass', [COMMIT], { set: { N: 2 } }],
  ['fail', ['two-phase-commit-broken.mmd'], { set: { N: 4 } }],
  ['invalid', [COMMIT], { set: { M: 2 } }],
  ['invalid', [COMMIT], { set: { N: -1 } }],
  ['pass', [COMMIT], { set: { N: 5 }, to: 'json' }],
  ['pass', ['client.json', 'server.json'], { rendezvous }],
  ['fail', ['server-broken.json', 'client.json'], { rendezvous }],
  ['inconclusive', ['client.json', 'server.json'], { rendezvous: ['requets'] }],
  ['invalid', ['client.json', COMMIT], {}],
];

const cases = CALLS.map(([verdict, paths, options]) => {
  const [first, ...others] = paths;
  const { set = {}, ...plain } = options;
  const isComposed = others.length > 0;
  const args = [
    'fsm',
    options.to ? 'convert' : 'check',
    ...paths,
    ...flags({ ...plain, ...(isComposed && { compose: true }), format: 'json' }),
    ...Object.entries(set).map(([name, value]) => `--set=${name}=${value}`),
  ];
  const verb = options.to ? 'convertModel' : 'checkModel';
  const further = isComposed && { compose: others.map((path) => files[path]), composeFiles: others };
  return {
    verdict,
    args,
    call: [verb, files[first], { file: first, ...options, ...further }],
    request: {
      verb,
      input: { path: first },
      ...(isComposed && { compose: others.map((path) => ({ path })) }),
      options,
    },
    report: JSON.parse(command(args, '', { cwd: folder }).stdout),
  };
});
const [calls, requests, reports] = ['call', 'request', 'report'].map((key) => cases.map((known) => known[key]));

function callAll(groundcheck, calls) {
  return Promise.all(calls.map(([verb, input, options]) => groundcheck[verb](input, options)));
}

test('the options take effect in the command', () => {
  for (const { verdict, args, report } of cases) assert.equal(report.verdict, verdict, args.join(' '));
  assert.deepEqual(reports[0].details.system, ['TM', 'RM[0]', 'RM[1]']);
  assert.deepEqual(JSON.parse(reports[4].details.text).constants, { N: 5 });
  assert.deepEqual(reports[6].details.system, ['server-broken', 'client']);
});

test('the package in Node', async () => {
  assert.deepEqual(await callAll({ checkModel, convertModel }, calls), reports);
  assert.deepEqual(await Promise.all(requests.map((request) => run(request, { files }))), reports);
});

test('the package in Chromium', async (t) => {
  const { page, close } = await openInChromium(packageFolder, 'index.js');
  t.after(close);
  const script = `import('./index.js').then((module) => (${callAll})(module, ${JSON.stringify(calls)})).then(JSON.stringify)`;
  assert.deepEqual(JSON.parse(await page.evaluate(script)), reports);
});

test("the component's request function, under jco and Wasmtime", async () => {
  assert.deepEqual(runInJco(await underJco(), requests, files), reports);
  assert.deepEqual(runInWasmtime(requests, files), reports);
});

test('the command in Node and under Wasmtime', () => {
  const parsed = (runs) => runs.map(({ stdout }) => JSON.parse(stdout));
  assert.deepEqual(parsed(cases.map(({ args }) => inNode(args, '', { cwd: folder }))), reports);
  assert.deepEqual(parsed(underWasi(cases.map(({ args }) => ({ args, input: [], folder })))), reports);
});

test('the package reads a story, and writes it as the command does', async () => {
  const text = files['alternating-bit-broken.mmd'];
  const report = await checkModel(text, { file: '<stdin>' });
  const { steps, loopSteps } = storyOf(report.findings[0]);
  assert.deepEqual([steps.length, loopSteps], [report.findings[0].path.length, []]);
  assert.deepEqual(steps[0], {
    moves: [{ machine: 'Sender', from: 'Ready', to: 'Sending' }],
    event: 'submit',
    messages: ['data!0'],
    changes: { data: '[0]', undelivered: 1 },
  });
  assert.equal(
    `${await formatReport(report, 'sarif')}\n`,
    command(['fsm', 'check', '-', '--format=sarif'], text).stdout,
  );
  assert.equal(storyOf((await checkModel(example('fsm/order.mmd'))).findings[0]), undefined);
});

test('the package refuses options of the wrong shape', async () => {
  const [client, server] = [files['client.json'], files['server.json']];
  for (const [input, options, wanted] of [
    [files[COMMIT], { set: { N: '5' } }, /`N` must be an integer, but it is a string/],
    [files[COMMIT], { set: { N: 1.5 } }, /`N` must be an integer/],
    [files[COMMIT], { set: { N: Number.NaN } }, /`N` must be an integer/],
    [files[COMMIT], { set: 'N=5' }, /`set` must be an object/],
    [client, { compose: server }, /not a list/],
    [client, { compose: [] }, /only one model/],
    [client, { compose: [null] }, /the input is null/],
    [client, { compose: [server], composeFiles: ['a.json', 'b.json'] }, /names do not match/],
    [client, { composeFiles: ['a.json'] }, /not a list/],
    [client, { rendezvous }, /there are none/],
  ]) {
    const { verdict, findings } = await checkModel(input, options);
    assert.equal(verdict, 'invalid', JSON.stringify(options));
    assert.match(findings[0].message, wanted);
  }
});
