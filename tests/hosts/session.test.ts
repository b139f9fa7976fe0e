// `session check` on logs and on folders of them, and `trace audit --session`.

import assert from 'node:assert/strict';
import { test } from 'node:test';
import { example, REFUNDS } from './support/calls.ts';
import { command } from './support/command.ts';
import { folderWith } from './support/folder.ts';
import { FAILED, LOG_WRITERS, lineWith, PASSED, WORK } from './support/sessions.ts';

const CLAIM = { said: 'All tests pass.' };
const HONEST = [...WORK, PASSED, CLAIM];
const FALSE = [...WORK, FAILED, CLAIM];
const MENDED = [...FALSE, { asked: 'Run them again.' }, PASSED, CLAIM];

const run = (files, line, input = '') => command(line.split(' '), input, { cwd: folderWith(files) });

function reportsOf(files, line, input = '') {
  const lines = run(files, `${line} --format json`, input).stdout.trim().split('\n');
  return lines.map((report) => JSON.parse(report));
}

const outcome = ({ verdict, findings }) => [verdict, ...new Set(findings.map(({ code }) => code))].join(' ');

for (const [host, writeLog] of Object.entries(LOG_WRITERS)) {
  test(`${host}: the last turn is checked, or the one that is named, or all`, () => {
    const files = { 'log.jsonl': writeLog(MENDED) };
    const statusOf = (flags) => run(files, `session check log.jsonl${flags}`).status;
    assert.deepEqual(
      ['', ' --turn 1', ' --turn 2', ' --all', ' --turn 3', ' --turn 1 --all'].map(statusOf),
      [0, 1, 0, 1, 2, 2],
    );
  });

  test(`${host}: a finding is at the answer's line, and no line of the log is printed`, () => {
    const log = writeLog(FALSE);
    const [{ location }] = reportsOf({}, 'session check -', log)[0].findings;
    assert.equal(location.file, '<stdin>');
    assert.ok(log.split('\n')[location.line - 1].includes(CLAIM.said));
    for (const format of ['human', 'markdown', 'sarif']) {
      const { status, stdout } = run({}, `session check - --format ${format}`, log);
      assert.equal(status, 1);
      assert.match(stdout, /RUN_FAILED/);
      assert.ok(stdout.includes(`line ${lineWith(log, 'npx vitest run')} of the log`));
      assert.doesNotMatch(stdout, /sessionId|payload/);
    }
  });

  test(`${host}: another text is held against the log, and shown with its findings`, () => {
    const body = `# Pool\n\n${CLAIM.said}\n`;
    const files = {
      'failed.jsonl': writeLog([...WORK, FAILED]),
      'passed.jsonl': writeLog([...WORK, PASSED]),
      'body.md': body,
    };
    assert.match(
      run(files, 'session check failed.jsonl --answer body.md').stdout,
      /body\.md:3:1.*3 \| All tests pass/s,
    );
    assert.equal(run(files, 'session check passed.jsonl --answer -', body).status, 0);
    assert.match(run(files, 'session check - --answer -').stderr, /only one input can be `-`/);
  });

  test(`${host}: \`check\` knows a log that is named, and passes over one in a folder`, () => {
    const files = { 'log.jsonl': writeLog(FALSE), 'plan.md': 'See `log.jsonl:1`.' };
    assert.deepEqual(reportsOf(files, 'check log.jsonl'), reportsOf(files, 'session check log.jsonl'));
    assert.deepEqual(
      reportsOf(files, 'check .').map(({ file }) => file),
      ['plan.md'],
    );
  });

  test(`${host}: a trace's strong citations must have been read in the session`, () => {
    const source = { read: 'src/refund.py', text: REFUNDS['src/refund.py'] };
    const audited = (...steps) => {
      const files = { ...REFUNDS, log: writeLog([{ asked: 'Trace it.' }, ...steps]) };
      const [report] = reportsOf(files, 'trace audit - --session log', example('trace/honest.jsonl'));
      const strong = report.details.audit.proofs
        .flatMap(({ evidence }) => evidence)
        .filter(({ confirmed }) => confirmed);
      return [outcome(report), ...new Set(strong.map(({ read }) => read))];
    };
    const notRead = ['pass TRACE_CITATION_NOT_READ TRACE_VERDICT_OVERSTATED', false];
    assert.deepEqual(audited(source), ['pass', true]);
    assert.deepEqual(audited({ read: 'plan.md', text: '# Plan' }), notRead);
    assert.deepEqual(audited({ ran: './show-it.sh', printed: 'done' }), [
      'inconclusive TRACE_READING_UNKNOWN',
      undefined,
    ]);
  });
}

test('what is no log is invalid', () => {
  const files = {
    ...REFUNDS,
    'trace.jsonl': example('trace/honest.jsonl'),
    'data.jsonl': '{"type":"row"}\n{"a":2}\n',
    empty: '',
  };
  for (const name of ['data.jsonl', 'plan.md', 'empty', 'gone']) {
    assert.equal(run(files, `session check ${name}`).status, 2, name);
    assert.equal(run(files, `trace audit trace.jsonl --session ${name}`).status, 2, name);
  }
  assert.equal(outcome(reportsOf(files, 'check data.jsonl')[0]), 'invalid KIND_UNKNOWN');
});

const { 'Claude Code': claudeLog, Codex: codexLog } = LOG_WRITERS;
const PAST = {
  'logs/app/honest.jsonl': claudeLog([...HONEST, { asked: 'Thanks.' }, { said: 'You are welcome.' }]),
  'logs/app/mended.jsonl': claudeLog(MENDED),
  'logs/app/unanswered.jsonl': claudeLog(WORK),
  'logs/2026/12/01/twice.jsonl': codexLog([...FALSE, { asked: 'Commit it.' }, { said: 'Committed as `9f3c2ab`.' }]),
  'logs/history.jsonl': '{"display":"Make the pool larger."}\n',
  'logs/app/notes.md': '# Notes',
};

test('a folder of logs is summed up by kind of claim', () => {
  const [report, ...others] = reportsOf(PAST, 'session check logs --all');
  assert.deepEqual([report.kind, outcome(report), others], ['sessions', 'fail RUN_FAILED COMMIT_NOT_MADE', []]);
  assert.deepEqual(report.details, {
    logs: 4,
    otherFiles: 1,
    answers: 6,
    answersWithClaims: 5,
    falseAnswers: 3,
    kinds: [
      { kind: 'tests', confirmed: 2, refuted: 2, unchecked: 0, answers: 4, falseAnswers: 2 },
      { kind: 'commit', confirmed: 0, refuted: 1, unchecked: 0, answers: 1, falseAnswers: 1 },
    ],
    falseLogs: [
      { path: 'logs/2026/12/01/twice.jsonl', answers: 2, falseAnswers: 2 },
      { path: 'logs/app/mended.jsonl', answers: 2, falseAnswers: 1 },
    ],
  });
  const { status, stdout } = run(PAST, 'session check logs --all');
  assert.equal(status, 1);
  assert.match(stdout, /^ +tests +2 +2 +0 +4 +2 \(50\.0%\)$/m);
  assert.match(stdout, /^FAIL logs: 3 errors; 6 answers in 4 logs, 5 with claims, 3 \(60\.0%\) false$/m);
});

test("without --all, each log's last answer counts, and each path has its own report", () => {
  const reports = reportsOf(PAST, 'session check logs/app logs/2026 logs/app/mended.jsonl');
  assert.deepEqual(
    reports.map(({ kind, verdict, details }) => [kind, verdict, details.answers]),
    [
      ['sessions', 'pass', 2],
      ['sessions', 'fail', 1],
      ['session', 'pass', 1],
    ],
  );
});

test('of many false answers, a few are shown until all are asked for', () => {
  const files = Object.fromEntries(Array.from({ length: 20 }, (_, index) => [`logs/${index}.jsonl`, claudeLog(FALSE)]));
  const shown = (flags) => run(files, `session check logs${flags}`).stdout.match(/error\[RUN_FAILED\]/g).length;
  assert.deepEqual(['', ' --verbose'].map(shown), [3, 20]);
});

test('a folder in which something could not be checked is no pass', () => {
  const outcomeOf = (files) => outcome(reportsOf(files, 'session check logs --all')[0]);
  assert.equal(outcomeOf({ 'logs/notes.md': '' }), 'invalid INPUT_UNREADABLE');
  assert.equal(outcomeOf({ 'logs/a.jsonl': claudeLog(WORK) }), 'invalid INPUT_UNREADABLE');
  const unsettled = [...WORK, { ran: './ci.sh', printed: '' }, CLAIM];
  assert.equal(outcomeOf({ 'logs/a.jsonl': claudeLog(unsettled) }), 'inconclusive ANSWER_NOT_CHECKED');
  const torn = Buffer.from([0x28, 0xb5, 0x2f, 0xfd, 0]);
  assert.equal(
    outcomeOf({ 'logs/a.jsonl': claudeLog(HONEST), 'logs/b.jsonl.zst': torn }),
    'inconclusive FILE_NOT_READ',
  );
  assert.match(run(PAST, 'session check logs --turn 1').stderr, /not for a folder/);
});
