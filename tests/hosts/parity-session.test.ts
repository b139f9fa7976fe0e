// Session logs through every host, against the reports of the native command.

import assert from 'node:assert/strict';
import { test } from 'node:test';
import * as groundcheck from 'groundcheck';
import { pageFolder } from '../../scripts/lib/paths.ts';
import { copiedReport, openInChromium, paste } from './support/browser.ts';
import { example, REFUNDS } from './support/calls.ts';
import { command, flags } from './support/command.ts';
import { runInWasmtime } from './support/component.ts';
import { folderWith } from './support/folder.ts';
import { asBytes, testEveryHost } from './support/parity.ts';
import { FAILED, LOG_WRITERS, PASSED, WORK } from './support/sessions.ts';

const { 'Claude Code': claudeLog, Codex: codexLog } = LOG_WRITERS;
const CLAIM = 'Thé 😀 pool is larger. All 31 tests pass.';
const STEPS = [...WORK, FAILED, { said: CLAIM }, { asked: 'Run them again.' }, PASSED, { said: CLAIM }];
const TEXTS = {
  ...REFUNDS,
  'groundcheck.json': '{ "hook": { "finalAnswers": true } }',
  'logs/claude.jsonl': claudeLog(STEPS),
  'logs/codex.jsonl': codexLog(STEPS),
  'logs/failed.jsonl': claudeLog([...WORK, FAILED, { said: CLAIM }]),
  'body.md': 'All 32 tests pass.\n',
  'trace.jsonl': example('trace/honest.jsonl'),
};

const session = (path, options = {}, answer = undefined) => ({
  args: ['session', 'check', path, ...flags({ ...options, ...(answer && { answer }) })],
  request: { verb: 'checkSession', input: { path }, answer: answer && { path: answer }, options },
});

/** Each is a command line, and the request that means the same. */
const CASES = [
  ...['logs/claude.jsonl', 'logs/codex.jsonl'].flatMap((path) => [
    session(path),
    session(path, { turn: 1 }),
    session(path, { all: true }),
    session(path, {}, 'body.md'),
  ]),
  session('plan.md'),
  { args: ['check', 'logs/failed.jsonl'], request: { verb: 'check', input: { path: 'logs/failed.jsonl' } } },
  {
    args: ['session', 'check', 'logs', '--all'],
    request: { verb: 'auditSessions', path: 'logs', options: { all: true } },
  },
  {
    args: ['trace', 'audit', 'trace.jsonl', '--session', 'logs/codex.jsonl'],
    request: { verb: 'auditTrace', input: { path: 'trace.jsonl' }, session: { path: 'logs/codex.jsonl' } },
  },
];
const requests = CASES.map(({ request }) => request);
const native = testEveryHost(CASES, TEXTS);

test('the native command gives the right verdicts', () => {
  const ofOneLog = ['pass', 'fail', 'fail', 'fail'];
  assert.deepEqual(native.map(({ verdict }) => verdict).slice(0, -1), [
    ...ofOneLog,
    ...ofOneLog,
    'invalid',
    'fail',
    'fail',
  ]);
  assert.match(native.at(-1).findings[0].code, /^TRACE_(CITATION_NOT_READ|READING_UNKNOWN)$/);
});

/** In pieces that end inside lines and characters. */
async function* streamOf(text) {
  const bytes = Buffer.from(text);
  for (let start = 0; start < bytes.length; start += 7) yield bytes.subarray(start, start + 7);
}

test("the package's own functions take a log as text, as bytes and as a stream", async () => {
  for (const give of [String, (text) => Buffer.from(text), streamOf]) {
    for (const [index, { verb, input, answer, options }] of requests.entries()) {
      if (verb !== 'checkSession') continue;
      const given = {
        file: input.path,
        answer: TEXTS[answer?.path],
        answerFile: answer?.path,
        files: TEXTS,
        ...options,
      };
      assert.deepEqual(await groundcheck.checkSession(give(TEXTS[input.path]), given), native[index]);
    }
    const options = { file: 'trace.jsonl', files: TEXTS, session: give(TEXTS['logs/codex.jsonl']) };
    assert.deepEqual(await groundcheck.auditTrace(TEXTS['trace.jsonl'], options), native.at(-1));
  }
  assert.equal(await groundcheck.detect(TEXTS['logs/codex.jsonl']), 'session');
  assert.match((await groundcheck.checkSession(undefined)).findings[0].message, /no session log/);
});

test("the gate gives the hook's reason in the package and in the component, and no pass without the log", async () => {
  const log = 'logs/failed.jsonl';
  const payload = {
    hook_event_name: 'Stop',
    cwd: folderWith(TEXTS),
    transcript_path: log,
    last_assistant_message: CLAIM,
  };
  const { reason } = JSON.parse(command(['hook'], JSON.stringify(payload)).stdout);
  const call = { moment: 'stop', answer: CLAIM };
  const listing = Object.fromEntries(Object.keys(TEXTS).map((path) => [path, null]));
  const request = {
    verb: 'checkToolCall',
    input: { text: JSON.stringify({ ...call, log }) },
    options: { now: '2026-12-01' },
  };
  const reports = [
    await groundcheck.checkToolCall(call, { files: TEXTS, session: streamOf(TEXTS[log]) }),
    await groundcheck.checkToolCall(
      { ...call, log },
      { files: new groundcheck.Workspace(listing, (path) => TEXTS[path]) },
    ),
    ...(await runInWasmtime([request], asBytes(TEXTS))),
  ];
  for (const { details } of reports) assert.deepEqual([details.decision, details.message], ['refuse', reason]);
  for (const unusable of [call, { ...call, log: 'gone.jsonl' }, { ...call, log: 'plan.md' }]) {
    const { verdict, details } = await groundcheck.checkToolCall(unusable, { files: TEXTS });
    assert.deepEqual([verdict, details.decision], ['inconclusive', 'allow']);
  }
});

test('the page in Chromium tells a log from other text, and checks it', async (t) => {
  const { page, close } = await openInChromium(pageFolder);
  t.after(close);
  await paste(page, TEXTS['logs/failed.jsonl']);
  await page.selectOption('#kind', 'auto');
  assert.deepEqual(await copiedReport(page), await groundcheck.checkSession(TEXTS['logs/failed.jsonl']));
});
