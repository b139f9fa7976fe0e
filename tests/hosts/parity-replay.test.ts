// Event logs through every host, against the reports of the native command.

import assert from 'node:assert/strict';
import { once } from 'node:events';
import { test } from 'node:test';
import * as groundcheck from 'groundcheck';
import { example } from './support/calls.ts';
import { command, flags } from './support/command.ts';
import { folderWith } from './support/folder.ts';
import { testEveryHost } from './support/parity.ts';

const MODEL = example('replay/order.mmd');
const TEXTS = {
  'order.mmd': MODEL,
  'orders.jsonl': example('replay/orders.jsonl'),
  'orders.csv': example('replay/orders.csv'),
  'states.tsv': 'case\tstatus\r\né😀\tPAYING\r\né😀\tSHIPPED\r\n',
  'cut.jsonl': '{"event":"ship"}\n{"event":"sh',
};
const folder = folderWith(TEXTS);

const CASES = [
  ['orders.csv', {}],
  ['orders.jsonl', { instanceField: 'order.id' }],
  ['orders.jsonl', { eventField: 'evnet' }],
  ['states.tsv', {}],
  ['cut.jsonl', { anyStart: true }],
];
const native = testEveryHost(
  CASES.map(([path, options]) => ({
    args: ['fsm', 'replay', 'order.mmd', path, ...flags(options)],
    request: { verb: 'replayLog', input: { path: 'order.mmd' }, log: { path }, options },
  })),
  TEXTS,
);

test('the native command gives the right verdicts', () =>
  assert.deepEqual(
    native.map(({ verdict }) => verdict),
    ['pass', 'fail', 'invalid', 'fail', 'inconclusive'],
  ));

test('the command takes one of its inputs from standard input', () => {
  assert.match(command(['fsm', 'replay', 'order.mmd', '-'], TEXTS['orders.csv'], { cwd: folder }).stdout, /^PASS /m);
  assert.match(command(['fsm', 'replay', '-', 'orders.csv'], MODEL, { cwd: folder }).stdout, /^PASS /m);
  assert.equal(command(['fsm', 'replay', '-', '-'], MODEL).status, 2);
});

test('`replayLog` takes text, bytes, and pieces that end anywhere', async () => {
  const ways = [
    String,
    (text) => Buffer.from(text),
    (text) => Buffer.from(`\ufeff${text}`, 'utf16le'),
    (text) => text.split(''),
    (text) => ReadableStream.from([...Buffer.from(text)].map((byte) => Uint8Array.of(byte))),
  ];
  for (const give of ways) {
    for (const [index, [logFile, options]] of CASES.entries()) {
      const report = await groundcheck.replayLog(MODEL, give(TEXTS[logFile]), {
        file: 'order.mmd',
        logFile,
        ...options,
      });
      assert.deepEqual(report, native[index]);
    }
  }
  assert.match((await groundcheck.replayLog(MODEL, undefined)).findings[0].message, /no event log/);
});

test('`replayLog` takes objects as lines', async () => {
  const objects = TEXTS['orders.jsonl'].match(/.+/g).map((line) => JSON.parse(line));
  const options = { file: 'order.mmd', logFile: 'orders.jsonl', instanceField: 'order.id' };
  assert.deepEqual(await groundcheck.replayLog(MODEL, objects, options), native[1]);
});

test('an endless log tells its progress, and is let go of when the replay is cancelled', async () => {
  const stream = new EventTarget();
  const closed = once(stream, 'close');
  async function* endless() {
    try {
      for (;;) yield '{"event":"tick"}\n'.repeat(1000);
    } finally {
      stream.dispatchEvent(new Event('close'));
    }
  }
  const controller = new AbortController();
  const onProgress = ({ phase, done }) => phase === 'replay' && done > 0 && controller.abort();
  const replay = groundcheck.replayLog('stateDiagram\nOn --> On : tick', endless(), {
    signal: controller.signal,
    onProgress,
  });
  await assert.rejects(replay, { name: 'AbortError' });
  await closed;
});
