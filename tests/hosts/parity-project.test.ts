// One project through every host: absolute paths, what git ignores, nested worktrees, sidecars, and the gate.

import assert from 'node:assert/strict';
import { join } from 'node:path';
import { test } from 'node:test';
import * as groundcheck from 'groundcheck';
import { packageFolder, pageFolder } from '../../scripts/lib/paths.ts';
import { copiedReport, openInChromium, paste } from './support/browser.ts';
import { command, inNode, underWasi } from './support/command.ts';
import { runInJco, runInWasmtime, underJco } from './support/component.ts';
import { CLAIMS, FILES, PAYLOADS, root, TOOL_CALLS } from './support/project.ts';

const now = '2026-12-01T10:00:00Z';
const texts = Object.values(CLAIMS).map(([text]) => text);
const payloads = Object.keys(PAYLOADS);
const calls = Object.values(TOOL_CALLS).map(([call]) => call);

// The page has no clock to set and names its input otherwise, and the hook prints only its decision.
const ofClaims = (report) => JSON.parse(JSON.stringify(report).replaceAll('<stdin>', '<input>'));
const ofEnvelope = ({ verdict, findings, details }) => ({ sidecar: details.sidecar, verdict, findings });
const ofGate = ({ details: { decision, message } }) => ({ decision, message });

function ofHook(printed) {
  const reply = printed && JSON.parse(printed).hookSpecificOutput;
  return { decision: reply ? 'refuse' : 'allow', message: reply ? reply.permissionDecisionReason : null };
}

/** `runAll` gives what each run of the command prints. */
function byCommand(runAll) {
  const json = ['--format', 'json'];
  const asClaudeCode = ({ tool, input }) => JSON.stringify({ tool_name: tool, tool_input: input, cwd: root });
  const printed = runAll([
    ...texts.map((input) => ({ args: ['claims', 'check', '-', ...json], input })),
    ...payloads.map((path) => ({ args: ['envelope', 'verify', path, '--now', now, ...json], input: '' })),
    ...calls.map((call) => ({ args: ['hook'], input: asClaudeCode(call) })),
  ]);
  const reportsIn = (lines) =>
    lines
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line));
  return {
    claims: printed.splice(0, texts.length).map((line) => ofClaims(JSON.parse(line))),
    envelopes: printed.splice(0, payloads.length).map((lines) => reportsIn(lines).map(ofEnvelope)),
    decisions: printed.map(ofHook),
  };
}

/** `runAll` gives the report of each request. */
async function byRequest(runAll) {
  const reports = await runAll([
    ...texts.map((text) => ({ verb: 'checkClaims', input: { text }, options: { root } })),
    ...payloads.map((path) => ({ verb: 'findEnvelopes', path })),
    ...calls.map((call) => ({ verb: 'checkToolCall', input: { text: JSON.stringify(call) }, options: { root, now } })),
  ]);
  const claims = reports.splice(0, texts.length);
  const envelopes = [];
  for (const { details } of reports.splice(0, payloads.length)) {
    const options = { now, forPayload: details.payload };
    const verified = await runAll(details.paths.map((path) => ({ verb: 'verifyEnvelope', input: { path }, options })));
    envelopes.push(verified.map(ofEnvelope));
  }
  return { claims, envelopes, decisions: reports.map(ofGate) };
}

const native = byCommand((runs) => runs.map(({ args, input }) => command(args, input, { cwd: root }).stdout));

test('the native command gives the right answers', () => {
  for (const [index, [name, [, status]]] of Object.entries(CLAIMS).entries())
    assert.equal(native.claims[index].details.claims.find(({ kind }) => kind !== 'symbol').status, status, name);
  assert.deepEqual(
    native.envelopes.map((reports) => reports.map(({ sidecar }) => sidecar)),
    Object.values(PAYLOADS),
  );
  const isAltered = ([{ findings }]) => findings.some(({ code }) => code === 'INTEGRITY_MISMATCH');
  assert.deepEqual(native.envelopes.map(isAltered), [false, true]);
  assert.deepEqual(
    native.decisions.map(({ decision }) => decision),
    Object.values(TOOL_CALLS).map(([, decision]) => decision),
  );
});

test('the command in Node', () => {
  const runAll = (runs) => runs.map(({ args, input }) => inNode(args, input, { cwd: root }).stdout);
  assert.deepEqual(byCommand(runAll), native);
});

test('the command under Wasmtime', () => {
  const mounted = ({ args, input }) => ({ args, input: [...Buffer.from(input)], folder: root, name: root });
  assert.deepEqual(
    byCommand((runs) => underWasi(runs.map(mounted)).map(({ stdout }) => stdout)),
    native,
  );
});

function runInPackage(groundcheck, requests, listed) {
  const files = Object.fromEntries(Object.entries(listed).map(([path, bytes]) => [path, Uint8Array.from(bytes)]));
  return Promise.all(requests.map((request) => groundcheck.run(request, { files })));
}

test('the package in Node', async () =>
  assert.deepEqual(await byRequest((requests) => runInPackage(groundcheck, requests, FILES)), native));

test("the package's own functions, with files that are read as they are needed", async () => {
  const listing = Object.fromEntries(Object.keys(FILES).map((path) => [path, null]));
  const read = (path) => Uint8Array.from(FILES[path]);
  const files = new groundcheck.Workspace(listing, read);
  const verify = async (forPayload) => {
    const sidecars = await groundcheck.findEnvelopes(forPayload, { files });
    const reports = sidecars.map((file) => groundcheck.verifyEnvelope(read(file), { file, files, forPayload, now }));
    return (await Promise.all(reports)).map(ofEnvelope);
  };
  const answers = {
    claims: await Promise.all(texts.map((text) => groundcheck.checkClaims(text, { files, root }))),
    envelopes: await Promise.all(payloads.map(verify)),
    decisions: await Promise.all(calls.map((call) => groundcheck.checkToolCall(call, { files, root }).then(ofGate))),
  };
  assert.deepEqual(answers, native);
});

test('the package in Chromium', async (t) => {
  const { page, close } = await openInChromium(packageFolder, 'index.js');
  t.after(close);
  const runAll = (requests) =>
    page.evaluate(
      `import('./index.js').then((module) => (${runInPackage})(module, ...${JSON.stringify([requests, FILES])}))`,
    );
  assert.deepEqual(await byRequest(runAll), native);
});

test('the component under Wasmtime', async () =>
  assert.deepEqual(await byRequest((requests) => runInWasmtime(requests, FILES)), native));

test('the component under jco', async () => {
  const checks = await underJco();
  assert.deepEqual(await byRequest((requests) => runInJco(checks, requests, FILES)), native);
});

test('the page in Chromium', async (t) => {
  const { page, close } = await openInChromium(pageFolder);
  t.after(close);
  const choose = async (button, path) => {
    const pressed = page.getByRole('button', { name: button, exact: true }).click();
    const [chooser] = await Promise.all([page.waitForEvent('filechooser'), pressed]);
    await chooser.setFiles(path);
  };
  const reportOn = async (text, kind) => {
    await paste(page, text);
    await page.selectOption('#kind', kind);
    return copiedReport(page);
  };
  await reportOn('Some prose.', 'claims');
  await choose('Choose a folder', root);
  await page.getByRole('button', { name: /^Remove case-/ }).waitFor();
  await page.getByRole('textbox', { name: 'Absolute path of the project' }).fill(root);
  const answers = { claims: [], envelopes: [], decisions: [] };
  for (const text of texts) answers.claims.push(await reportOn(text, 'claims'));
  for (const call of calls) answers.decisions.push(ofGate(await reportOn(JSON.stringify(call), 'gate')));
  for (const path of payloads) {
    await choose('Open a file', join(root, path));
    await page.getByText(Buffer.from(FILES[path]).toString().trim()).first().waitFor();
    await page.selectOption('#kind', 'envelope');
    answers.envelopes.push([ofEnvelope(await copiedReport(page))]);
  }
  assert.deepEqual(answers, native);
});
