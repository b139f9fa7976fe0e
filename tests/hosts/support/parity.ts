// The same cases through every host, against the reports of the native command.

import assert from 'node:assert/strict';
import { test } from 'node:test';
import * as groundcheck from 'groundcheck';
import { command, inNode, underWasi } from './command.ts';
import { runInJco, runInWasmtime, underJco } from './component.ts';
import { folderWith } from './folder.ts';

/** Only the command names the folder that a report is about. */
function printedReport({ stdout }) {
  const { file: _, ...report } = JSON.parse(stdout);
  return report;
}

export const asBytes = (texts) =>
  Object.fromEntries(Object.entries(texts).map(([path, text]) => [path, [...Buffer.from(text)]]));

/** Each case has the `args` of a command line, and the `request` that means the same. Gives the native reports. */
export function testEveryHost(cases, texts) {
  const [folder, files] = [folderWith(texts), asBytes(texts)];
  const lines = cases.map(({ args }) => [...args, '--format', 'json']);
  const requests = cases.map(({ request }) => request);
  const native = lines.map((args) => printedReport(command(args, '', { cwd: folder })));

  test('the command in Node', () =>
    assert.deepEqual(
      lines.map((args) => printedReport(inNode(args, '', { cwd: folder }))),
      native,
    ));

  test('the command under Wasmtime', () =>
    assert.deepEqual(underWasi(lines.map((args) => ({ args, input: [], folder }))).map(printedReport), native));

  test('the package in Node', async () =>
    assert.deepEqual(await Promise.all(requests.map((request) => groundcheck.run(request, { files: texts }))), native));

  test('the component under Wasmtime', async () => assert.deepEqual(await runInWasmtime(requests, files), native));

  test('the component under jco', async () =>
    assert.deepEqual(await runInJco(await underJco(), requests, files), native));

  return native;
}
