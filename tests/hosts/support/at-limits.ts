// The cases of limits.test.ts, one to a process.

import assert from 'node:assert/strict';
import * as groundcheck from 'groundcheck';
import { CALLS, example, HAND_OFF } from './calls.ts';
import { FAILED, LOG_WRITERS, WORK } from './sessions.ts';

const { checkClaims, checkModel, checkRecord, readConversation, verifyEnvelope, Workspace } = groundcheck;

const byName = { ...groundcheck };

const memories = [];
const { instantiate } = WebAssembly;
WebAssembly.instantiate = async (...args) => {
  const instance = await instantiate(...args);
  memories.push(instance.exports.memory);
  return instance;
};

const MAX_BYTES = 256 << 20;
const SMALL = 'stateDiagram\n[*] --> A\nA --> [*]';

/** The verdict is this one, a finding names the limit, and the next call is answered. */
async function past(pending, verdict, limit) {
  const report = await pending;
  assert.equal(report.verdict, verdict);
  assert.match(report.findings.map(({ message }) => message).join('\n'), limit);
  assert.equal((await checkModel(SMALL)).verdict, 'pass');
}

async function within(pending) {
  const { verdict, findings } = await pending;
  assert.ok(['pass', 'fail'].includes(verdict), `${verdict}: ${findings[0]?.message}`);
}

/** One configuration for each count. Each further variable makes them a word wider. */
function counter(configurations, ballast = 0) {
  const wide = Array.from({ length: ballast }, (_, index) => `w${index}`);
  const guard = { variable: 'n', op: '<', value: configurations - 1 };
  const fills = wide.map((variable) => ({ variable, op: 'set', value: 2 ** 52 }));
  return {
    schemaVersion: 1,
    init: 'A',
    states: [{ id: 'A' }],
    variables: ['n', ...wide].map((name) => ({ name, kind: 'integer', init: 0, min: 0, max: 2 ** 52 })),
    transitions: [{ from: 'A', event: 'up', to: 'A', guard, updates: [{ variable: 'n', op: 'inc' }, ...fills] }],
  };
}

const search = (model, options) => checkModel(model, { only: ['S2'], ...options });
const damaged = (text) => [text.slice(0, text.length >> 1), '['.repeat(1e5), '\0\u001b', new Uint8Array([255, 254, 0])];

const CASES = {
  async input() {
    for (const [call, text, options] of [
      ['checkModel', example('fsm/upload.json')],
      ['verifyEnvelope', HAND_OFF['findings.envelope.json'], { files: HAND_OFF, contracts: 'contracts' }],
      ['checkReproduction', example('repro/flaky.md')],
      ['checkRecord', example('record/record.json'), { conversation: example('record/session.jsonl') }],
      ['checkClaims', 'See `a.ts`.\n', { files: { 'a.ts': '' } }],
      ['repairTrace', example('trace/honest.jsonl')],
      ['planPaths', example('trace/refund.mmd')],
    ]) {
      const bytes = Buffer.alloc(MAX_BYTES + 1, ' ');
      bytes.write(text);
      await within(byName[call](bytes.subarray(0, MAX_BYTES), options));
      await past(byName[call](bytes, options), call === 'verifyEnvelope' ? 'fail' : 'invalid', /limit of 256 MiB/);
    }
  },

  async log() {
    const line = (content) => `${JSON.stringify({ type: 'user', sessionId: 'a', message: { content } })}\n`;
    const output = line([{ type: 'tool_result', tool_use_id: 'c', content: 'x'.repeat(1 << 20) }]);
    async function* log(piece) {
      yield line('Use WebP.');
      for (let count = 0; count < 257; count++) yield piece;
    }
    await within(readConversation(log(output)));
    assert.ok(memories[0].buffer.byteLength < 64 << 20);
    await past(readConversation(log('x'.repeat(1 << 20))), 'invalid', /limit of 256 MiB/);
  },

  async session() {
    const filler = `${JSON.stringify({ type: 'progress', sessionId: 's', data: 'x'.repeat(1 << 20) })}\n`;
    async function* log(piece) {
      yield LOG_WRITERS['Claude Code']([...WORK, FAILED, { said: 'All tests pass.' }]);
      for (let count = 0; count < 257; count++) yield piece;
    }
    assert.equal((await groundcheck.checkSession(log(filler))).findings[0].code, 'RUN_FAILED');
    assert.ok(memories[0].buffer.byteLength < 64 << 20);
    await past(groundcheck.checkSession(log('x'.repeat(1 << 20))), 'invalid', /limit of 256 MiB/);
  },

  async nesting() {
    const lists = (depth) => '['.repeat(depth) + ']'.repeat(depth);
    const model = (more) => JSON.stringify({ ...counter(2), ...more });
    const negated = (depth) => (depth === 0 ? { all: [] } : { not: negated(depth - 1) });
    const states = (depth) =>
      `stateDiagram\n${Array.from({ length: depth }, (_, level) => `state S${level} {\n`).join('')}A\n${'}\n'.repeat(depth)}`;
    const contract = (depth) => `${HAND_OFF['contracts/edge.yaml']}\nx_note: ${lists(depth)}\n`;
    // Each takes the depth of the whole.
    const kinds = {
      JSON: (depth) => checkModel(model({ _note: JSON.parse(lists(depth - 1)) })),
      guards: (depth) =>
        checkModel(model({ transitions: [{ from: 'A', event: 'a', to: 'A', guard: negated(depth - 5) }] })),
      states: (depth) => checkModel(states(depth - 1)),
      YAML: (depth) =>
        verifyEnvelope(HAND_OFF['findings.envelope.json'], { files: HAND_OFF, contracts: [contract(depth - 1)] }),
    };
    for (const [name, nested] of Object.entries(kinds)) {
      assert.doesNotMatch(JSON.stringify((await nested(64)).findings), /limit of 64/, name);
      await past(nested(65), 'invalid', /limit of 64/);
    }
    const deep = 100_000;
    for (const text of [
      states(deep),
      `{"a":${lists(deep)}}`,
      `stateDiagram\nA --> B : go [${'!('.repeat(deep)}a${')'.repeat(deep)}]`,
    ])
      await past(checkModel(text), 'invalid', /limit of 64/);
    await within(checkClaims(`${'> - '.repeat(deep)}See \`a.ts\`.`, { files: { 'a.ts': '' } }));
  },

  async configurations() {
    const { details } = await search(counter(5_000_000));
    assert.deepEqual([details.configurations, details.complete], [5_000_000, true]);
    await past(search(counter(5_000_001)), 'inconclusive', /5,000,000/);
  },

  async budget() {
    await within(search(counter(500_000, 100)));
    await past(search(counter(1_500_000, 100)), 'inconclusive', /1 GiB/);
  },

  async refused() {
    await past(search(counter(5_000_000, 3)), 'inconclusive', /memory/);
    assert.equal(memories.length, 1);
  },

  async paths() {
    const files = new Workspace();
    for (let index = 0; index < 1_000_000; index++) files.set(`src/${index >> 10}/${index}.txt`);
    await within(checkClaims('See `src/0/1.txt`.', { files }));
    await past(checkClaims('See `src/0/1.txt`.', { files: files.set('more.txt') }), 'invalid', /1,000,000/);
  },

  async recovery() {
    for (const { call, text, options } of [...CALLS, { call: 'checkModel', text: SMALL }]) {
      const before = await byName[call](text, options);
      for (const bad of damaged(text)) assert.ok((await byName[call](bad, options)).verdict);
      assert.deepEqual(await byName[call](text, options), before);
    }
    assert.equal(memories.length, 1);
  },

  async flat() {
    const files = new Workspace({ ...HAND_OFF, 'a.ts': 'const a = 1;' });
    const conversation = '## s1 owner\nUse WebP.';
    const calls = [
      () => checkModel(SMALL),
      (count) => checkModel(`{ "${count}": `),
      (count) => checkClaims(`See \`a.ts:${count}\`.`, { files: files.set('b.ts', `${count}`) }),
      (count) =>
        verifyEnvelope(HAND_OFF['findings.envelope.json'], {
          files,
          contracts: [`${HAND_OFF['contracts/edge.yaml']}# ${count}`],
        }),
      () => checkRecord('{ "units": [] }', { conversation, files }),
      (count) => groundcheck.resumeTrace(`0001:{"type":"PATH","id":"P${count}"}`, { files }),
      () => groundcheck.checkReproduction('# Notes', { format: 'markdown' }),
      () => checkModel(SMALL, { signal: AbortSignal.abort() }).catch(() => {}),
    ];
    let settled = 0;
    for (let count = 0; count < 100_000; count++) {
      await calls[count % calls.length](count);
      if (count === 20_000) settled = memories[0].buffer.byteLength;
    }
    assert.deepEqual([memories.length, memories[0].buffer.byteLength], [1, settled]);
  },
};

await CASES[process.argv[2]]();
console.log('held');
