// The language server over standard input and output, as the extension has it, and the schemas.

import assert from 'node:assert/strict';
import { execFileSync, spawn } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { after, test } from 'node:test';
import { pathToFileURL } from 'node:url';
import Ajv from 'ajv';
import { createProtocolConnection } from 'vscode-languageserver-protocol/node';
import { TextDocument } from 'vscode-languageserver-textdocument';
import { extensionFile } from '../../scripts/lib/paths.ts';
import { example } from './support/calls.ts';
import { command } from './support/command.ts';
import { folderWith } from './support/folder.ts';

const unpacked = folderWith({});
execFileSync(process.env.TEST_PYTHON, ['-m', 'zipfile', '-e', extensionFile, unpacked]);
const inExtension = (path) => join(unpacked, 'extension', path);

const root = folderWith({ 'é d/src/pool.ts': example('claims/src/pool.ts'), 'é d/docs/a.md': '' });
const uriOf = (path) => pathToFileURL(join(root, 'é d', path)).href;
const server = spawn(process.execPath, [inExtension('server.mjs'), '--stdio']);
const client = createProtocolConnection(server.stdout, server.stdin);
client.listen();
after(() => server.kill());
await client.sendRequest('initialize', { processId: null, rootUri: uriOf(''), capabilities: {} });

/** The diagnostics that follow a notification. */
function diagnosticsOf(uri, method, params) {
  return new Promise((done) => {
    client.onNotification(
      'textDocument/publishDiagnostics',
      (published) => published.uri === uri && done(published.diagnostics),
    );
    client.sendNotification(`textDocument/${method}`, params);
  });
}

const opening = (uri, languageId, text) => ['didOpen', { textDocument: { uri, languageId, version: 1, text } }];

test('findings stand at their words, and their quick fixes mend them', async () => {
  const [uri, text] = [
    uriOf('plan.md'),
    '日本😀 é `closePool()` (`src/pool.ts:4-5`) ends it.\r\n\r\n😀 See `src/pol.ts`.\r\n',
  ];
  const document = TextDocument.create(uri, 'markdown', 1, text);
  const diagnostics = await diagnosticsOf(uri, ...opening(uri, 'markdown', text));
  assert.deepEqual(
    diagnostics.map(({ code, range }) => [code, document.getText(range)]),
    [
      ['CITATION_MOVED', '`closePool()` (`src/pool.ts:4-5`'],
      ['PATH_NOT_FOUND', '`src/pol.ts`'],
    ],
  );
  const edits = [];
  const offered = [];
  for (const { range } of diagnostics) {
    const [action] = await client.sendRequest('textDocument/codeAction', {
      textDocument: { uri },
      range,
      context: { diagnostics: [] },
    });
    edits.push(...action.edit.changes[uri]);
    offered.push([action.title, action.isPreferred]);
  }
  assert.deepEqual(offered, [
    ['Cite lines 11-12', true],
    ['Change to src/pool.ts', false],
  ]);
  const mended = TextDocument.applyEdits(document, edits);
  assert.equal(mended, text.replace('4-5', '11-12').replace('pol.ts', 'pool.ts'));
  assert.deepEqual(
    await diagnosticsOf(uri, 'didChange', { textDocument: { uri, version: 2 }, contentChanges: [{ text: mended }] }),
    [],
  );

  const moved = await diagnosticsOf(
    uri,
    ...opening(uriOf('src/pool.ts'), 'typescript', '\n'.repeat(20) + example('claims/src/pool.ts')),
  );
  assert.match(moved[0].message, /is at line 31/);
  assert.deepEqual(await diagnosticsOf(uri, 'didClose', { textDocument: { uri: uriOf('src/pool.ts') } }), []);
});

test('a quick fix mends a whole link, from the folder of its document, and stays inside the file', async () => {
  await diagnosticsOf('file://server/share/a.md', ...opening('file://server/share/a.md', 'markdown', 'Elsewhere.'));
  const cases = [
    ['\ufeffSee `src/pol.ts`', '\ufeffSee `src/pool.ts`'],
    ['\ufeff`closePool` in `src/pool.ts`\n(line 4)', '\ufeff`closePool` in `src/pool.ts`\n(line 11)'],
    ['`closePool` (`src/pool.ts:400`)', '`closePool` (`src/pool.ts:11`)'],
    ['See [it](../src/pol.ts)', 'See [it](../src/pool.ts)'],
    ['See [src/pol.ts](src/pol.ts)', 'See [src/pool.ts](../src/pool.ts)'],
    ['`closePool` ([pool.ts:4](../src/pool.ts#L4))', '`closePool` ([pool.ts:11](../src/pool.ts#L11))'],
    ['`closePool` (`src/pool.ts:1-6`)', '`closePool` (`src/pool.ts:11-13`)'],
  ];
  for (const [index, [text, mended]] of cases.entries()) {
    const uri = uriOf(`docs/${index}.md`);
    const document = TextDocument.create(uri, 'markdown', 1, text);
    const [{ range }] = await diagnosticsOf(uri, ...opening(uri, 'markdown', text));
    if (index === 0) assert.equal(document.getText(range), '`src/pol.ts`');
    const params = { textDocument: { uri }, range, context: { diagnostics: [] } };
    const [{ edit }] = await client.sendRequest('textDocument/codeAction', params);
    assert.equal(TextDocument.applyEdits(document, edit.changes[uri]), mended);
  }
});

test('a machine that was never saved is checked, and other JSON is left alone', async () => {
  const [first] = await diagnosticsOf('untitled:1', ...opening('untitled:1', 'mermaid', example('fsm/order.mmd')));
  assert.match(first.message, /Shortest run: check out, decline, time out, ship/);
  assert.deepEqual(
    await diagnosticsOf(uriOf('package.json'), ...opening(uriOf('package.json'), 'json', '{ "name": "a" }')),
    [],
  );
});

test('a system in JSON is checked, alone and in a document, and its run says who moves', async () => {
  const states = [{ id: 'Idle' }, { id: 'Waiting' }];
  const transitions = [{ from: 'Idle', event: 'ask', to: 'Waiting' }];
  const machines = ['A', 'B'].map((name) => ({ name, init: 'Idle', states, transitions }));
  const json = JSON.stringify({ schemaVersion: 2, rendezvous: ['ask'], machines });
  for (const [path, language, text] of [
    ['system.json', 'json', json],
    ['system.md', 'markdown', `# Plan\n\nBoth ask.\n\n\`\`\`json\n${json}\n\`\`\`\n`],
  ]) {
    const [first] = await diagnosticsOf(uriOf(path), ...opening(uriOf(path), language, text));
    assert.match(first.message, /Shortest run:\n {2}A & B: ask$/, path);
  }
});

test("the extension's schemas take what is sound, and refuse a misspelt key", () => {
  const { main, contributes } = JSON.parse(readFileSync(inExtension('package.json'), 'utf8'));
  assert.match(readFileSync(inExtension(main), 'utf8'), /server\.mjs/);
  const sound = [
    '{ "version": 1, "findings": [{ "document": "a.md", "code": "PATH_NOT_FOUND", "subject": "b.ts" }] }',
    '{ "version": 1, "hook": { "finalAnswers": true } }',
    example('fsm/upload.json'),
    example('record/record.json'),
  ];
  for (const [index, { url }] of contributes.jsonValidation.entries()) {
    const isValid = new Ajv({ strict: false }).compile(JSON.parse(readFileSync(inExtension(url), 'utf8')));
    assert.ok(isValid(JSON.parse(sound[index])), JSON.stringify(isValid.errors));
    assert.ok(!isValid(JSON.parse(sound[index].replace(/"(subject|finalAnswers|event|quote)"/, '"$1x"'))), url);
  }
});

test('the schema of a model takes a system, and keeps the two versions apart', () => {
  const isValid = new Ajv({ strict: false }).compile(JSON.parse(command(['schema', 'model']).stdout));
  for (const name of ['alternating-bit', 'two-phase-commit', 'tcp-opening']) {
    const system = command(['fsm', 'convert', '-', '--to', 'json'], example(`protocols/${name}.mmd`)).stdout;
    assert.ok(isValid(JSON.parse(system)), JSON.stringify(isValid.errors));
    assert.ok(!isValid(JSON.parse(system.replace('"guard"', '"gaurd"').replace('"receive"', '"recieve"'))), name);
    assert.ok(!isValid({ ...JSON.parse(system), schemaVersion: 1 }), name);
  }
  const invariants = [{ kind: 'leads-to', from: ['A', 'B'], to: 'C' }];
  assert.ok(isValid({ ...JSON.parse(example('fsm/upload.json')), invariants }), JSON.stringify(isValid.errors));
});
