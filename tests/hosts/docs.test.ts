// The examples in the README and the manual, run as they are written.

import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { test } from 'node:test';
import { checkModel } from 'groundcheck';
import { nativeCommand } from '../../scripts/lib/paths.ts';
import { prependPath } from '../../scripts/lib/shell.ts';
import { codes, command, IS_UPDATING } from './support/command.ts';
import { folderWith } from './support/folder.ts';

function block(file, language) {
  return new RegExp(`^\`\`\`${language}\n([^]*?)^\`\`\``, 'm').exec(readFileSync(file, 'utf8'))[1];
}

const printed = (program, ...args) => execFileSync(program, args, { encoding: 'utf8' });

test("the README and the pages on final answers and on logs show the command's real output", () => {
  for (const page of ['README.md', 'docs/sessions.md', 'docs/replay.md']) {
    const [line, ...shown] = block(page, 'console').split('\n');
    assert.equal(command(line.split(' ').slice(2)).stdout, shown.join('\n'));
  }
});

test('the examples for each host run', () => {
  prependPath(dirname(nativeCommand));
  assert.match(printed('sh', '-ec', block('docs/command.md', 'sh')), /^PASS .*\n\{"schema".*\nS3_CLOSED_SCC/m);
  const asModule = ['--input-type=module', '-e', block('docs/npm.md', 'js')];
  assert.match(printed(process.execPath, ...asModule), /^fail `A` has no transition/);
  assert.equal(printed(process.execPath, '--input-type=commonjs', '-e', block('docs/npm.md', 'cjs')), 'fail\n');
  prependPath(dirname(process.env.TEST_PYTHON));
  assert.match(printed('sh', '-ec', block('docs/component.md', 'sh')), /^pass/);
});

test("the examples on each checker's page run", () => {
  prependPath(dirname(nativeCommand));
  for (const page of ['claims', 'state-machines', 'notations', 'envelopes', 'reproductions', 'records', 'traces'])
    assert.match(printed('sh', '-ec', block(`docs/${page}.md`, 'sh')), /^PASS /m);
  for (const page of ['claims', 'envelopes', 'records', 'replay', 'traces']) {
    assert.match(printed(process.execPath, '--input-type=module', '-e', block(`docs/${page}.md`, 'js')), /^pass /);
  }
});

test('the examples of a request and of the gate run', () => {
  const ofPage = (page) => printed(process.execPath, '--input-type=module', '-e', block(`docs/${page}.md`, 'js'));
  assert.match(ofPage('requests'), /^fail line 40 is cited/);
  assert.match(ofPage('agents'), /^refuse unverified_claims/);
});

test('the manual names every verb', () => {
  const manual = readFileSync('docs/requests.md', 'utf8');
  const verbs = JSON.parse(command(['schema', 'request']).stdout).oneOf.map(({ properties }) => properties.verb.const);
  assert.deepEqual(
    verbs.filter((verb) => !manual.includes(`\`${verb}\``)),
    [],
  );
});

test("the hook's example runs", () => {
  prependPath(dirname(nativeCommand));
  const cwd = folderWith({ 'src/a.ts': '' });
  assert.match(
    execFileSync('sh', ['-ec', block('docs/agents.md', 'sh')], { cwd, encoding: 'utf8' }),
    /"deny".*the hook is removed/s,
  );
});

test('the sample model passes, and the sample report is a real one', async () => {
  assert.equal((await checkModel(block('docs/state-machines.md', 'json'))).verdict, 'pass');
  const xstate = block('docs/xstate.md', 'ts');
  assert.equal((await checkModel(xstate)).verdict, 'pass');
  assert.equal((await checkModel(xstate.replace("entry: 'count',", ''))).verdict, 'fail');
  const { example } = codes().find(({ code }) => code === 'S2_NO_TRANSITIONS');
  const report = await checkModel(example, { file: 'm.json', only: ['S2'] });
  assert.deepEqual({ ...report, details: {} }, JSON.parse(block('docs/reports.md', 'json')));
});

test('the manual lists the code of every check, with its severity', () => {
  const manual = readFileSync('docs/state-machines.md', 'utf8');
  const ofChecks = codes().filter(({ code }) => /^[SAD]\d/.test(code));
  assert.deepEqual(
    ofChecks.filter(({ code, severity }) => !manual.includes(`\`${code}\` ${severity[0].toUpperCase()}`)),
    [],
  );
});

test('the reference of codes is what the command prints', () => {
  const [start, end] = ['start', 'end'].map((word) => `<!-- groundcheck: ignore-${word} -->`);
  const written = readFileSync('docs/codes.md', 'utf8');
  const page = `${written.split(start)[0]}${start}\n\n${command(['explain', '--format', 'markdown']).stdout}\n${end}\n`;
  if (IS_UPDATING) writeFileSync('docs/codes.md', page);
  else assert.equal(written, page);
});
