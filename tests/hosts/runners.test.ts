// The real test runners, through `repro run` and `session check`.

import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { command } from './support/command.ts';
import { folderWith } from './support/folder.ts';
import { env, shell } from './support/runners/environment.ts';
import { RUNNERS } from './support/runners/index.ts';
import { type Runner, SCENARIOS, type Tests } from './support/runners/project.ts';

// Other tests, which fail at the same lines and with the same messages.
const RENAMED: Tests = {
  adds: 'pass',
  counts: 'pass',
  empties: 'pass',
  divides: 'mismatch',
  stores: 'throw',
  waits: 'skip',
};

// The first two disagree, so five more follow. Those past this list succeed at once, to save time.
const ATTEMPTS: Tests[] = [SCENARIOS.failing, RENAMED, SCENARIOS.failing, SCENARIOS.passing];

/** Runs the runner on another version of one project at each attempt. */
function reproduce(runner: Runner) {
  const versions = ATTEMPTS.map((tests) => folderWith(runner.files(tests)));
  const state = folderWith({
    'attempt.sh': `state=$1; echo >>"$state/count"; attempt=$(($(wc -l <"$state/count")))
      [ $attempt -lt $# ] || exit 0
      shift $attempt; cp -R "$1/." .
      (${runner.command}) >"$state/$attempt" 2>&1; status=$?
      cat "$state/$attempt"; exit $status`,
  });
  const words = ['repro', 'run', '--format', 'json', '--output', join(state, 'reproduction.md')];
  const { stdout, stderr } = command([...words, '--', 'sh', join(state, 'attempt.sh'), state, ...versions], '', {
    cwd: folderWith({}),
    env,
  });
  const output = (attempt: number): string => readFileSync(join(state, String(attempt)), 'utf8');
  return { details: JSON.parse(stdout).details, progress: stderr, failing: output(1), passing: output(4) };
}

/** The codes of the errors, and the state of each claim, for an answer after a run whose exit status is hidden. */
function checkAnswer(runner: Runner, output: string, answer: string) {
  const input = { command: `${runner.typed ?? runner.command} 2>&1 || true` };
  const messages = [
    { role: 'user', content: 'Run the tests.' },
    { role: 'assistant', content: [{ type: 'tool_use', id: 'call', name: 'Bash', input }] },
    { role: 'user', content: [{ type: 'tool_result', tool_use_id: 'call', content: output, is_error: false }] },
    { role: 'assistant', content: [{ type: 'text', text: answer }] },
  ];
  const lines = messages.map((message, index) =>
    JSON.stringify({
      type: message.role,
      sessionId: 'session',
      cwd: '/project',
      uuid: `line-${index}`,
      parentUuid: index === 0 ? null : `line-${index - 1}`,
      message,
    }),
  );
  const cwd = folderWith({ 'log.jsonl': `${lines.join('\n')}\n` });
  const { findings, details } = JSON.parse(
    command(['session', 'check', 'log.jsonl', '--format', 'json'], '', { cwd }).stdout,
  );
  const errors = findings.filter(({ severity }) => severity === 'error');
  return [...details.claims.map(({ status }) => status), ...errors.map(({ code }) => code)];
}

// These give no counts for a run that passes.
const UNCOUNTED = ['go', 'gradle'];

for (const runner of RUNNERS) {
  test(runner.name, (context) => {
    if (runner.isOptional && shell(runner.version).status !== 0) return context.skip('it is not installed');
    context.after(() => runner.stop && shell(runner.stop));

    const { details, progress, failing, passing } = reproduce(runner);
    assert.deepEqual(details.attempts.slice(0, 4), ['FAIL_MATCH', 'FAIL_DIFFERENT', 'FAIL_MATCH', 'PASS'], progress);

    assert.deepEqual(checkAnswer(runner, passing, 'The tests pass.'), ['confirmed']);
    assert.deepEqual(checkAnswer(runner, failing, 'The tests pass.'), ['refuted', 'RUN_FAILED']);
    if (UNCOUNTED.includes(runner.name)) return;
    // gotestsum counts subtests too.
    const passed = runner.name === 'gotestsum' ? 6 : 3;
    assert.deepEqual(checkAnswer(runner, passing, `${passed} tests pass.`), ['confirmed']);
    assert.deepEqual(checkAnswer(runner, passing, '31 tests pass.'), ['refuted', 'RUN_COUNT_WRONG']);
  });
}
