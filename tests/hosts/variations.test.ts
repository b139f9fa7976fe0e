// Every reader, on its file as people save it. Each must give the clean file's result, or name the cause.

import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { example, HAND_OFF, REFUNDS } from './support/calls.ts';
import { command } from './support/command.ts';
import { folderWith } from './support/folder.ts';
import { FAILED, LOG_WRITERS, WORK } from './support/sessions.ts';

const utf16 = (text) => Buffer.from(`\ufeff${text}`, 'utf16le');
const crlf = (text) => text.replaceAll('\n', '\r\n');

const SAVED = {
  'a BOM': (text) => `\ufeff${text}`,
  CRLF: crlf,
  'UTF-16': (text) => utf16(crlf(text)),
  'big-endian UTF-16': (text) => utf16(text).swap16(),
  'blank lines around it': (text) => `\n\n${text}\n\n`,
  'no final line end': (text) => text.trimEnd(),
};
/** These may be refused, but never misread. */
const DOUBTFUL = {
  'a title above': (text) => `# Notes\n\n${text}`,
  'UTF-16 with no BOM': (text) => Buffer.from(text, 'utf16le'),
};

const CAUSE = /_INVALID$|^(INPUT_UNREADABLE|KIND_UNKNOWN|CONVERSATION_NOTE|TRACE_BAD_LINE)$/;

const lcov = (hit) => `SF:src/refund.py\nDA:1,1\nDA:2,${hit}\nDA:3,${hit}\nBRDA:2,0,0,${hit}\nend_of_record\n`;
const FALSE_ANSWER = [...WORK, FAILED, { said: 'All tests pass.' }];
const FILES = {
  ...HAND_OFF,
  ...REFUNDS,
  ...Object.fromEntries(
    ['upload-broken.json', 'upload.json', 'dialer.md', 'order.mmd', 'player.xstate.js'].map((name) => [
      name,
      example(`fsm/${name}`),
    ]),
  ),
  'misstated.md': example('repro/misstated.md'),
  'record.json': example('record/misquoted.json'),
  'session.jsonl': example('record/session.jsonl'),
  'codex.jsonl': `{"type":"session_meta","payload":{"id":"x"}}
{"type":"event_msg","payload":{"type":"user_message","message":"Use WebP."}}\n`,
  'claude-run.jsonl': LOG_WRITERS['Claude Code'](FALSE_ANSWER),
  'codex-run.jsonl': LOG_WRITERS.Codex(FALSE_ANSWER),
  'body.md': 'The pool is larger.\n\n- All tests pass.\n',
  'messages.json': '[\n{ "id": "s1", "role": "owner", "text": "Use WebP." }\n]\n',
  'printout.txt': '## s1 owner\nUse WebP.\n## s2 assistant\nYes.\n',
  'context.json': '{\n"session": "mine"\n}\n',
  '.groundcheck/records.jsonl': readFileSync('tests/data/records-v1.jsonl', 'utf8'),
  'claims.md': `${example('claims/plan.md')}\nSee \`src/made/a.ts\` and \`src/b.ts\`.\n\nIt has \`src/refund.py:3\`.\n`,
  'src/pool.ts': example('claims/src/pool.ts'),
  'groundcheck.json': readFileSync('tests/data/settings-v1.json', 'utf8'),
  '.gitignore': '*.log\nmade/\n',
  'dishonest.jsonl': example('trace/dishonest.jsonl'),
  'honest.jsonl': example('trace/honest.jsonl'),
  'graph.mmd': example('trace/refund.mmd'),
  'graph.json': '{\n"edges": [["a", "b"], ["a", "c"]]\n}\n',
  'fail.lcov': lcov(1),
  'pass.lcov': lcov(0),
  'mutants.json': '{\n"files": { "src/refund.py": { "mutants": [{ "status": "Survived" }] } }\n}\n',
};

const VERIFY = 'envelope verify findings.envelope.json --contracts contracts --now 2026-12-01';
const RECORD = 'record check record.json --conversation session.jsonl --context context.json';
/** The file that is varied, and a command line that reads it. */
const READERS = [
  ...['upload-broken.json', 'order.mmd', 'player.xstate.js'].map((name) => [name, `check ${name}`]),
  ['dialer.md', 'fsm check dialer.md'],
  ['upload.json', 'fsm check upload-broken.json --before upload.json'],
  ['findings.envelope.json', VERIFY],
  ['contracts/edge.yaml', VERIFY],
  ['misstated.md', 'check misstated.md'],
  ...['record.json', 'session.jsonl', 'context.json'].map((name) => [name, RECORD]),
  ...['codex.jsonl', 'messages.json', 'printout.txt'].map((name) => [name, `record messages ${name}`]),
  ...['claude-run.jsonl', 'codex-run.jsonl'].flatMap((name) => [
    [name, `session check ${name}`],
    [name, `check ${name}`],
  ]),
  ['body.md', 'session check claude-run.jsonl --answer body.md'],
  ['.groundcheck/records.jsonl', 'record search thumbnails --all'],
  ...['claims.md', 'groundcheck.json'].map((name) => [name, 'check claims.md']),
  // Neither git nor a compiler reads UTF-16 without a BOM.
  ['.gitignore', 'check claims.md', ['UTF-16 with no BOM']],
  ['src/pool.ts', 'check claims.md', ['UTF-16 with no BOM', 'blank lines around it', 'a title above']],
  ['dishonest.jsonl', 'check dishonest.jsonl'],
  ...['graph.mmd', 'graph.json'].map((name) => [name, `trace paths ${name}`]),
  ['fail.lcov', 'trace rank --failing fail.lcov --passing pass.lcov'],
  ['mutants.json', 'trace audit honest.jsonl --mutation-report mutants.json'],
];

/** What differs when a file's bytes, name or lines do. */
const INCIDENTAL = ['location', 'line', 'fingerprint', 'modelHash', 'sha256', 'file', 'inputs'];

function resultOf(files, words, folder = 'plain') {
  const cwd = join(
    folderWith(Object.fromEntries(Object.entries(files).map(([path, text]) => [`${folder}/${path}`, text]))),
    folder,
  );
  const { stdout, stderr } = command([...words, '--format', 'json'], '', { cwd });
  assert.equal(stderr, '');
  const { verdict, findings, details } = JSON.parse(stdout, (key, value) =>
    INCIDENTAL.includes(key) ? undefined : value,
  );
  return { verdict, codes: findings.map(({ code }) => code), details };
}

for (const [path, line, unfit = []] of READERS) {
  test(`${path}, in \`${line}\``, () => {
    const words = line.split(' ');
    const clean = resultOf(FILES, words);
    assert.notEqual(clean.verdict, 'invalid');
    assert.notDeepEqual(resultOf({ ...FILES, [path]: '' }, words), clean, 'the file counts');
    for (const [name, vary] of Object.entries({ ...SAVED, ...DOUBTFUL })) {
      if (unfit.includes(name)) continue;
      const result = resultOf({ ...FILES, [path]: vary(FILES[path]) }, words);
      const namesCause = name in DOUBTFUL && result.codes.some((code) => CAUSE.test(code));
      if (!namesCause) assert.deepEqual(result, clean, name);
    }
    if (!words.includes(path) || line === VERIFY) return;
    const { [path]: text, ...others } = FILES;
    const renamed = `My Café ${path.toUpperCase()}`;
    const result = resultOf(
      { ...others, [renamed]: text },
      words.map((word) => (word === path ? renamed : word)),
      'my é',
    );
    assert.deepEqual([result.verdict, result.codes], [clean.verdict, clean.codes], renamed);
  });
}
