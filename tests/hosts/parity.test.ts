// The same inputs through every host, against the reports of the native command.

import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import * as groundcheck from 'groundcheck';
import { packageFolder, pageFolder, targetFolder } from '../../scripts/lib/paths.ts';
import { cargoArguments, SHIPPED_MODULES } from '../../scripts/lib/wasm.ts';
import { copiedReport, openInChromium, paste } from './support/browser.ts';
import { CALLS } from './support/calls.ts';
import { command, flags, inNode, underWasi } from './support/command.ts';
import { callJco, toWit, underJco, underWasmtime } from './support/component.ts';
import { folderWith } from './support/folder.ts';
import { INPUTS } from './support/inputs.ts';

const file = '<stdin>';
const models = INPUTS.map((input) => ({
  ...input,
  call: 'checkModel',
  args: ['fsm', 'check', '-', ...flags(input.options)],
  options: { file, ...input.options },
}));
const cases = [...models, ...CALLS].map((known) => {
  const cwd = folderWith(known.options.files ?? {});
  const { stdout } = command([...known.args, '--format', 'json'], Buffer.from(known.bytes ?? known.text), { cwd });
  return { ...known, folder: cwd, report: JSON.parse(stdout) };
});
const ofModels = cases.slice(0, models.length);

function callAll(groundcheck, calls) {
  return Promise.all(
    calls.map(({ call, bytes, text, options }) => groundcheck[call](bytes ? Uint8Array.from(bytes) : text, options)),
  );
}

/** A finding of the typed functions has no fixes, since a WIT record cannot gain a field. */
const withoutFixes = (report) => ({ ...report, findings: report.findings.map(({ fixes: _, ...finding }) => finding) });

function assertSame(reports, expected = (report) => report) {
  assert.equal(reports.length, cases.length);
  for (const [index, { name, report }] of cases.entries())
    assert.deepEqual({ name, ...reports[index] }, { name, ...expected(report) });
}

test('the inputs of each checker have several verdicts', () => {
  for (const call of new Set(cases.map(({ call }) => call))) {
    assert.ok(
      new Set(cases.filter((known) => known.call === call).map(({ report }) => report.verdict)).size >=
        (['readConversation', 'repairTrace'].includes(call) ? 2 : 3),
      call,
    );
  }
});

test('the package in Node', async () => assertSame(await callAll(groundcheck, cases)));

test('the package in Chromium', async (t) => {
  const { page, close } = await openInChromium(packageFolder, 'index.js');
  t.after(close);
  const calls = JSON.stringify(cases, (key, value) => (key === 'report' ? undefined : value));
  const script = `import('./index.js').then((module) => (${callAll})(module, ${calls})).then(JSON.stringify)`;
  assertSame(JSON.parse(await page.evaluate(script)));
});

test('the page in Chromium, for the inputs that can be pasted', async (t) => {
  const { page, close } = await openInChromium(pageFolder);
  t.after(close);
  // Laying out the JSON of a path of 20,001 steps takes the browser longer than all the rest.
  const pasted = ofModels.filter(
    ({ name, text, options }) => text && Object.keys(options).length === 1 && name !== 'deep-violation',
  );
  assert.ok(pasted.length > 40);
  for (const { name, text, report } of pasted) {
    const unnamed = JSON.parse(JSON.stringify(report).replaceAll(file, '<input>'));
    await paste(page, text);
    await page.selectOption('#kind', 'fsm');
    assert.deepEqual({ name, ...(await copiedReport(page)) }, { name, ...unnamed });
  }
});

test('the bindings under wasm-bindgen-test in Chromium', () => {
  const PARITY_CASES = join(targetFolder, 'parity-cases.json');
  writeFileSync(
    PARITY_CASES,
    JSON.stringify(ofModels, (key, value) => (key === 'options' ? { ...value, file: undefined } : value)),
  );
  // As the build compiles them, so that the core is not compiled again.
  const args = ['test', ...cargoArguments('wasm', SHIPPED_MODULES), '--features', 'parity', '--test', 'parity'];
  const { status, stdout, stderr } = spawnSync('cargo', args, {
    encoding: 'utf8',
    env: { ...process.env, PARITY_CASES },
  });
  assert.equal(status, 0, stdout + stderr);
  assert.match(stdout, /test result: ok\. 1 passed/);
});

test('the component under Wasmtime', () => assertSame(underWasmtime(cases), withoutFixes));

test('the component under jco', async () => {
  const checks = await underJco();
  assertSame(
    cases.map((known) => callJco(checks, toWit(known))),
    withoutFixes,
  );
});

const runs = cases.map(({ args, bytes, text, folder }) => ({
  args: [...args, '--format', 'json'],
  input: [...Buffer.from(bytes ?? text)],
  folder,
}));

test('the command in Node', () =>
  assertSame(
    runs.map(({ args, input, folder }) => JSON.parse(inNode(args, Buffer.from(input), { cwd: folder }).stdout)),
  ));

test('the command under Wasmtime, with a read-only folder', () =>
  assertSame(underWasi(runs).map(({ stdout }) => JSON.parse(stdout))));
