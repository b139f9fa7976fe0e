// `--rev` holds every kind of input that cites files against a commit.

import assert from 'node:assert/strict';
import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { example, HAND_OFF, REFUNDS } from './support/calls.ts';
import { command, inNode } from './support/command.ts';
import { folderWith, git } from './support/folder.ts';

const anchors = '"anchors": [{ "path": "src/a.ts", "role": "evidence", "symbol": "open" }], "aliases"';
const cwd = folderWith({
  ...HAND_OFF,
  ...REFUNDS,
  'src/a.ts': 'export const open = 1;\n',
  'trace.jsonl': example('trace/honest.jsonl'),
  'record.json': example('record/record.json').replace('"aliases"', anchors),
  'log.jsonl': example('record/session.jsonl'),
  'notes.md': 'See `src/a.ts:1`.\n',
});
git(cwd, 'init', '-q');
git(cwd, 'add', '.');
git(cwd, 'commit', '-qm', 'a');

const forEnvelopes = ['--contracts', 'contracts', '--now', '2026-12-01'];
const runs = [
  ['claims', 'check', 'notes.md'],
  ['trace', 'audit', 'trace.jsonl'],
  ['trace', 'resume', 'trace.jsonl'],
  ['record', 'check', 'record.json', '--conversation', 'log.jsonl'],
  ['envelope', 'verify', 'findings.envelope.json', ...forEnvelopes],
  ['check', 'trace.jsonl'],
  ['check', 'record.json', '--conversation', 'log.jsonl'],
  ['check', 'findings.envelope.json', ...forEnvelopes],
];
const report = (run, args) => JSON.parse(run([...args, '--format', 'json'], '', { cwd }).stdout);
const asCommitted = runs.map((args) => report(command, args));

rmSync(join(cwd, 'src/a.ts'));
writeFileSync(join(cwd, 'src/refund.py'), 'pass\n');
writeFileSync(join(cwd, 'findings.md'), 'Altered.\n');

for (const [index, args] of runs.entries()) {
  test(args.slice(0, 3).join(' '), () => {
    assert.equal(asCommitted[index].verdict, 'pass');
    assert.notDeepEqual(report(command, args), asCommitted[index]);
    for (const run of [command, inNode]) assert.deepEqual(report(run, [...args, '--rev', 'HEAD']), asCommitted[index]);
  });
}
