// The MCP server, driven by the official client.

import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import Ajv from 'ajv';
import { packageFolder } from '../../scripts/lib/paths.ts';
import { example, HAND_OFF, REFUNDS } from './support/calls.ts';
import { ENDLESS } from './support/command.ts';
import { folderWith } from './support/folder.ts';
import { connect, SERVER } from './support/mcp.ts';
import { FAILED, LOG_WRITERS, WORK } from './support/sessions.ts';

const many = Object.fromEntries(Array.from({ length: 60 }, (_, index) => [`many/${index}.ts`, '']));
const root = folderWith({
  ...HAND_OFF,
  ...REFUNDS,
  ...many,
  '-a.lcov': 'SF:src/refund.py\nDA:3,1\nend_of_record\n',
  'client.json': example('protocols/client.json'),
  '-server.json': example('protocols/server-broken.json'),
  'note.md': '# Note',
  'plans/a.md': '`src/gone.py`\n\n'.repeat(150),
  'mixed/a.md': '# Nothing to check',
  'mixed/b.md': '`src/lost.py`',
  'plans/b.md': '`src/lost.py`',
});
const logs = folderWith({
  log: example('record/session.jsonl'),
  'past/failed.jsonl': LOG_WRITERS.Codex([...WORK, FAILED, { said: 'All tests pass.' }]),
});
const outside = folderWith({ 'secret.md': 'x' });
symlinkSync(outside, join(root, 'link'));
execFileSync('mkfifo', [join(logs, 'pipe')]);
const client = await connect([SERVER, '--root', root, '--allow', logs]);

/** The text, which says the same as the structured content. */
async function call(name, inputs) {
  const { content, structuredContent } = await client.callTool({ name, arguments: inputs });
  const [{ text }] = content;
  if (structuredContent.error) assert.equal(structuredContent.error, text);
  else assert.deepEqual(structuredContent, name === 'explain' ? { text } : JSON.parse(text));
  return text;
}

test('every tool does its job', async () => {
  const record = { text: example('record/record.json'), conversation: join(logs, 'log') };
  const calls = {
    check: [{ text: example('fsm/order.mmd') }, /"run":"Cart -check out-> Paying .*\(tries=1\)"/],
    check_claims: [{ text: 'é😀 See `src/refnd.py`.' }, /"verdict":"fail".*Did you mean `src\/refund.py`/],
    check_session: [
      { path: join(logs, 'past/failed.jsonl'), answerText: 'The tests pass.' },
      /"verdict":"fail".*"status":"refuted".*"code":"RUN_FAILED"/,
    ],
    list_files: [{ glob: ['src/**'], fields: ['path', 'exportedSymbols'] }, /"exportedSymbols":\[.*"refund"/],
    check_model: [
      {
        text: 'stateDiagram\nB --> B : a',
        beforeText: 'stateDiagram\nA --> A : a\nA --> A : b',
        stateMapping: { A: 'B' },
      },
      /D1_BEHAVIOR_LOST/,
    ],
    convert_model: [{ text: example('fsm/order.mmd'), to: 'table' }, /"text":"\| State/],
    replay_log: [
      { text: example('replay/order.mmd'), logText: example('replay/orders.jsonl'), instanceField: 'order.id' },
      /"verdict":"fail".*"untaken":\[\{"from":"Paying".*REPLAY_NOT_ALLOWED/,
    ],
    verify_envelope: [{ path: 'findings.md', contracts: 'contracts' }, /^\{"verdict":"pass"/],
    seal_envelope: [{ path: 'note.md', from: 'a@1.0.0', to: 'b@1.0.0' }, /"envelope_version"/],
    check_reproduction: [{ text: example('repro/misstated.md') }, /"ci95":\[0.12,0.77\]/],
    list_messages: [{ path: record.conversation }, /"id":"s3"/],
    check_record: [{ text: record.text, conversationText: example('record/session.jsonl') }, /"state":"active"/],
    save_record: [record, /"saved":true/],
    search_records: [{ query: '--webp' }, /"records":\[\{/],
    audit_trace: [{ text: example('trace/dishonest.jsonl') }, /"computed":"ISSUES","declared":"PASS"/],
    append_trace: [{ path: 'traces/t.jsonl', record: { type: 'PATH', id: 'P1' } }, /"text":"0001:/],
    resume_trace: [{ path: 'traces/t.jsonl' }, /"queue":\["P1"\]/],
    plan_paths: [{ text: example('trace/refund.mmd') }, /"paths":\[\{/],
    rank_lines: [{ failing: ['-a.lcov'] }, /"line":3/],
    explain: [{ code: 'S3' }, /^S3_CLOSED_SCC/],
  };
  assert.deepEqual((await client.listTools()).tools.map(({ name }) => name).sort(), Object.keys(calls).sort());
  for (const [name, [inputs, wanted]] of Object.entries(calls)) assert.match(await call(name, inputs), wanted, name);
});

test('every option of a checker is an input of its tool, and reaches it', async () => {
  const { tools } = await client.listTools();
  const inputsOf = (tool) => Object.keys(tools.find(({ name }) => name === tool).inputSchema.properties);
  for (const [tool, schema, setByTheHost] of [
    ['check_model', 'model', []],
    ['check_claims', 'claims', ['root']],
    ['verify_envelope', 'envelope', ['forPayload', 'now', 'root']],
    ['seal_envelope', 'seal', ['file', 'now']],
  ]) {
    const { properties } = JSON.parse(readFileSync(join(packageFolder, `schemas/${schema}-options.json`), 'utf8'));
    const lacking = Object.keys(properties).filter((option) => !inputsOf(tool).includes(option));
    assert.deepEqual(lacking.sort(), setByTheHost, tool);
  }
  const handOff = { path: 'findings.md', contracts: 'contracts' };
  assert.match(await call('verify_envelope', { ...handOff, requireHmac: true }), /^\{"verdict":"fail"/);
  assert.match(await call('verify_envelope', { ...handOff, minVersion: '9.0' }), /`9.0` is not a version/);
  assert.match(await call('check_model', { text: ENDLESS, maxMemory: 200_000 }), /^\{"verdict":"inconclusive"/);
  const seal = { path: 'plan.md', from: 'a@1.0.0', to: 'b@1.0.0', handles: ['x.md', 'y.md'] };
  assert.match(await call('seal_envelope', seal), /"input_handles":\["x.md","y.md"\]/);
});

test('a system takes its constants, models are composed, and a run is a story', async () => {
  const text = example('protocols/two-phase-commit-broken.mmd');
  const { summary, findings } = JSON.parse(await call('check_model', { text, set: { N: 2 }, compose: [] }));
  assert.match(summary, /3 machines/);
  assert.match(
    findings[0].run,
    /^RM\[0\]: Working -> Prepared on prepare \(voted\[0\]=true\); TM: stays in Collecting/,
  );
  const converted = JSON.parse(await call('convert_model', { text, set: { N: 7 }, to: 'json' }));
  assert.deepEqual(JSON.parse(converted.text).constants, { N: 7 });
  const together = { path: 'client.json', compose: ['-server.json'], rendezvous: ['request', 'reply'] };
  assert.match(
    JSON.parse(await call('check_model', together)).findings[0].run,
    /^client: Idle -> Waiting & -server: Listening -> Working on request; /,
  );
});

test('a folder of logs is summed up, and a trace is held against a log', async () => {
  const { kinds } = JSON.parse(await call('check_session', { path: join(logs, 'past'), all: true }));
  assert.deepEqual(kinds, [{ kind: 'tests', confirmed: 0, refuted: 1, unchecked: 0, answers: 1, falseAnswers: 1 }]);
  const audit = { text: example('trace/honest.jsonl'), sessionText: LOG_WRITERS.Codex([{ asked: 'Trace it.' }]) };
  assert.match(await call('audit_trace', audit), /TRACE_CITATION_NOT_READ/);
});

test('pages add up to the whole', async () => {
  const paths = [];
  for (let offset = 0; offset !== undefined; ) {
    const page = JSON.parse(await call('list_files', { glob: ['many/*'], offset }));
    assert.ok(page.files.length <= 25);
    paths.push(...page.files.map(({ path }) => path));
    offset = page.nextOffset;
  }
  assert.deepEqual(paths.sort(), Object.keys(many).sort());
});

test('of several files, each says what its findings leave out', async () => {
  const { notes } = JSON.parse(await call('check', { path: 'plans' }));
  assert.match(notes.join('\n'), /a\.md: fail, 150 errors.*a\.md: .*50 more.*b\.md: fail, 1 error/s);
});

test('of several files, a finding without a place names its file', async () => {
  const { findings } = JSON.parse(await call('check', { path: 'mixed' }));
  assert.deepEqual(
    findings.map(({ at }) => at.replace(/:\d+$/, '')),
    ['mixed/a.md', 'mixed/b.md'],
  );
});

test('a bad call is an error that says why', async () => {
  for (const [name, inputs, wanted] of [
    ['check', { path: join(outside, 'secret.md') }, /outside the project/],
    ['check', { path: 'link/secret.md' }, /outside the project/],
    ['append_trace', { path: join(logs, 'new'), record: { type: 'HEADER' } }, /outside the project/],
    ['check_session', { path: join(outside, 'secret.md') }, /outside the project/],
    ['check_session', { text: '', answer: 'link/secret.md' }, /outside the project/],
    ['audit_trace', { text: '', session: 'link/secret.md' }, /outside the project/],
    ['check', { text: '', contracts: outside }, /outside the project/],
    ['verify_envelope', { path: 'findings.md', contracts: 'link' }, /outside the project/],
    ['check_model', { text: '', before: 'link/secret.md' }, /outside the project/],
    ['check_model', { text: '', compose: ['link/secret.md'] }, /outside the project/],
    ['check_model', { text: '', set: { N: 'five' } }, /set/],
    ['seal_envelope', { path: 'note.md', parent: 'link/secret.md' }, /outside the project/],
    ['rank_lines', { failing: ['link/secret.md'] }, /outside the project/],
    ['check', { text: '', root: outside }, /root/],
    ['check', {}, /one of path and text/],
    ['check_model', { text: '{', onyl: ['S2'] }, /onyl/],
    ['check_model', { text: '{' }, /MODEL_INVALID/],
    ['check_record', { text: '{}' }, /^Give conversation or conversationText/],
    ['seal_envelope', { path: 'note.md', from: 'a' }, /^Give to or parent/],
    ['check', { path: join(logs, 'pipe') }, /is a pipe/],
    ['check_model', { text: ENDLESS, maxStates: 5, part: 'constructor' }, /no part `constructor`/],
    ['check', { path: 'a/'.repeat(100_000) }, /at most 4096 characters, and this has 200000/],
    ['explain', { code: 'S99' }, /no finding code/],
    ['explain', undefined, /code/],
    ['constructor', {}, /not found/],
  ]) {
    const { isError, content, structuredContent } = await client.callTool({ name, arguments: inputs });
    assert.ok(isError && wanted.test(content[0].text), content[0].text);
    assert.equal(structuredContent.verdict, 'invalid');
  }
});

test('the instructions name every tool and verdict, and a host keeps all of them', async () => {
  const instructions = client.getInstructions();
  const names = (await client.listTools()).tools.map(({ name }) => name);
  const words = new Set(instructions.match(/\w+/g));
  assert.deepEqual(
    [...names, 'pass', 'fail', 'inconclusive', 'invalid'].filter((name) => !words.has(name)),
    [],
  );
  assert.ok(Buffer.byteLength(instructions) < 2000);
});

test('each tool has a title, says whether it writes, and takes little room', async () => {
  const { tools } = await client.listTools();
  assert.equal(new Set(tools.map(({ title }) => title)).size, tools.length);
  const having = (hint, value) =>
    tools.filter(({ annotations }) => annotations[hint] === value).map(({ name }) => name);
  assert.deepEqual(having('readOnlyHint', false), ['seal_envelope', 'save_record', 'append_trace']);
  assert.deepEqual(having('destructiveHint', true), ['seal_envelope']);
  assert.ok(JSON.stringify(tools).length < 48_000);
});

test('a schema tells the types of the details, and refuses others', async () => {
  const { outputSchema } = (await client.listTools()).tools.find(({ name }) => name === 'rank_lines');
  const isValid = new Ajv({ allowUnionTypes: true }).compile(outputSchema);
  const result = JSON.parse(await call('rank_lines', { failing: ['-a.lcov'] }));
  assert.ok(isValid(result));
  assert.deepEqual(Object.keys(result.lines[0]).sort(), Object.keys(outputSchema.properties.lines.items.properties));
  for (const wrong of [{ verdict: 'fine' }, { verdict: undefined }, { lines: [{ line: '3' }] }, { findings: ['x'] }])
    assert.ok(!isValid({ ...result, ...wrong }), JSON.stringify(wrong));
});

test('a copy of the program and its module serves the folder that it is started in', async () => {
  const copy = folderWith({
    'server.mjs': readFileSync(SERVER),
    'groundcheck.wasi.wasm': readFileSync(join(packageFolder, 'groundcheck.wasi.wasm')),
  });
  const other = await connect([join(copy, 'server.mjs')], { cwd: root });
  const { structuredContent } = await other.callTool({ name: 'check_claims', arguments: { text: '`src/refund.py`' } });
  assert.equal(structuredContent.verdict, 'pass');
});
