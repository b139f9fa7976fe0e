import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import * as groundcheck from 'groundcheck';
import { checkModel, explain, formatReport, init, outline } from 'groundcheck';
import { chain, counters, philosophers, relay } from '../../benches/models.ts';
import { packageFolder } from '../../scripts/lib/paths.ts';
import { example } from './support/calls.ts';
import { ENDLESS } from './support/command.ts';

const broken = readFileSync('examples/fsm/upload-broken.json', 'utf8');
const wasm = join(packageFolder, 'groundcheck.wasm');

test('text, bytes and a parsed object are the same model', async () => {
  const bytes = new TextEncoder().encode(broken);
  const { details } = await checkModel(broken);
  for (const input of [bytes, bytes.buffer, Buffer.from(` ${broken}`).subarray(1), JSON.parse(broken)]) {
    assert.deepEqual((await checkModel(input)).details, details);
  }
});

test('every check refuses an option that it does not have', async () => {
  const [conversation, trace] = [example('record/session.jsonl'), example('trace/honest.jsonl')];
  for (const [check, input, options] of [
    [groundcheck.check, example('repro/flaky.md')],
    [groundcheck.check, example('record/record.json')],
    [groundcheck.checkReproduction, example('repro/flaky.md')],
    [groundcheck.checkModel, broken],
    [groundcheck.convertModel, broken, { to: 'json' }],
    [groundcheck.checkClaims, 'Text.', { files: {} }],
    [groundcheck.listFiles, {}],
    [groundcheck.verifyEnvelope, example('envelope/findings.envelope.json')],
    [groundcheck.sealEnvelope, 'Text.', { file: 'a.md', from: 'a', to: 'b' }],
    [groundcheck.readConversation, conversation],
    [groundcheck.checkRecord, example('record/record.json'), { conversation }],
    [groundcheck.searchRecords, 'word'],
    [groundcheck.auditTrace, trace],
    [groundcheck.resumeTrace, trace],
    [groundcheck.repairTrace, trace],
    [groundcheck.appendTrace, trace, { record: { type: 'RESUME_START' } }],
    [groundcheck.planPaths, example('trace/refund.mmd')],
    [groundcheck.rankLines, []],
    [groundcheck.run, { verb: 'checkClaims', input: { text: 'Text.' } }, { files: {} }],
    [groundcheck.checkToolCall, { tool: 'Bash' }],
  ]) {
    const { verdict, findings } = await check(input, { ...options, misspelt: true });
    assert.equal(verdict, 'invalid', check.name);
    assert.match(findings[0].message, /`misspelt`/, check.name);
  }
});

test('bad input and bad options are reports, not exceptions', async () => {
  const circular = {};
  circular.self = circular;
  const codeOf = async (...args) =>
    (({ verdict, findings }) => `${verdict} ${findings[0].code}`)(await checkModel(...args));
  for (const input of [undefined, null, 5, () => {}, circular, { big: 1n }, Promise.resolve('')]) {
    assert.equal(await codeOf(input), 'invalid INPUT_UNREADABLE');
  }
  assert.equal(await codeOf('['.repeat(1e6)), 'invalid MODEL_INVALID');
  for (const options of [{ maxStates: Number.NaN }, { maxStates: 1.5 }, { onyl: ['S2'] }, { only: 'S2' }]) {
    assert.equal(await codeOf(broken, options), 'invalid OPTION_INVALID');
  }
  assert.equal((await checkModel(broken, { maxStates: Number.POSITIVE_INFINITY, only: null })).verdict, 'fail');
});

test('the benchmark machines have the sizes of their formulas', async () => {
  for (const { model, configurations } of [counters(5), philosophers(12), relay(20), chain(100_000)]) {
    const { details } = await checkModel(model);
    assert.deepEqual([details.configurations, details.complete], [configurations, true]);
  }
});

test('a long search reports progress, and lets other checks through', async () => {
  const seen = [];
  const long = checkModel(ENDLESS, { maxStates: 1e6, onProgress: (progress) => seen.push(progress) });
  assert.equal((await Promise.race([long, checkModel(broken)])).verdict, 'fail');
  assert.equal((await long).verdict, 'inconclusive');
  assert.deepEqual([seen[0].phase, seen[0].total], ['search', 1e6]);
  assert.ok(seen[0].configurations > 0 && seen[0].configurations < 1e6);
});

test('a signal cancels a check', async () => {
  const controller = new AbortController();
  const options = { signal: controller.signal, onProgress: () => setImmediate(() => controller.abort()) };
  await assert.rejects(checkModel(ENDLESS, options), { name: 'AbortError' });
  await assert.rejects(checkModel(broken, options), { name: 'AbortError' });
  assert.equal((await checkModel(broken)).verdict, 'fail');
});

test('after a trap the next call gets a new instance', async (t) => {
  const { instantiate } = WebAssembly;
  const trap = () => {
    throw new WebAssembly.RuntimeError('unreachable');
  };
  const spy = t.mock.method(WebAssembly, 'instantiate');
  spy.mock.mockImplementationOnce(async (...args) => ({
    instance: { exports: { ...(await instantiate(...args)).exports, check_step: trap } },
  }));
  await init(readFileSync(wasm));
  await assert.rejects(checkModel(broken), WebAssembly.RuntimeError);
  assert.equal((await checkModel(broken)).verdict, 'fail');
  assert.equal(spy.mock.callCount(), 2);
});

test('init takes a path, a module or a response, and says what went wrong', async () => {
  const bytes = readFileSync(wasm);
  for (const source of [wasm, new WebAssembly.Module(bytes), Promise.resolve(new Response(bytes))]) {
    await assert.rejects(init('missing.wasm'), /could not load its WebAssembly.*missing\.wasm/);
    await init(source);
    assert.equal((await checkModel(broken)).verdict, 'fail');
  }
});

test('reports can be formatted, outlined and explained', async () => {
  const report = await checkModel(broken);
  assert.equal(await formatReport(report, 'markdown'), await checkModel(broken, { format: 'markdown' }));
  assert.equal((await checkModel(broken, { format: 'logicprobe' })).summary.errors, 2);
  assert.deepEqual((await outline(report)).findings, [0]);
  assert.equal((await explain(report.findings[0].code)).severity, 'error');
  assert.equal(await explain('NOPE'), null);
  for (const bad of [() => formatReport({}, 'json'), () => formatReport(report, 'xml'), () => outline(undefined)]) {
    await assert.rejects(bad, TypeError);
  }
});
