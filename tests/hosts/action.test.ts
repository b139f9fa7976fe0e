// The GitHub Action, against a release on a local server.

import assert from 'node:assert/strict';
import { appendFileSync, existsSync, readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { pathToFileURL } from 'node:url';
import { bash, inputsIn, MANUAL, runAction, WORKFLOWS_OF_MANUAL } from './support/action.ts';
import { folderWith, git } from './support/folder.ts';
import { copyOfRepository, released } from './support/release.ts';

const TRUE = { 'docs/a.md': 'See `src/pool.ts`.\n', 'src/pool.ts': 'export const size = 3;\n', 'src/main.ts': '' };
const FALSE_CLAIM = 'See `src/gone.ts`.\n';
const BUILD = /^cargo install --locked --path hosts\/cli /m;

const annotated = ({ log }) => [...log.matchAll(/^::error .*?file=([^,:]+)/gm)].map(([, file]) => file);

/** A repository with an old false claim, whose branch `topic` renames a cited file while `main` goes on. */
function upstream() {
  const folder = folderWith({ ...TRUE, 'docs/old.md': FALSE_CLAIM });
  git(folder, 'init', '-qb', 'main');
  git(folder, 'add', '.');
  git(folder, 'commit', '-qm', 'Start');
  git(folder, 'switch', '-qc', 'topic');
  git(folder, 'mv', 'src/pool.ts', 'src/workers.ts');
  git(folder, 'commit', '-qm', 'Rename');
  git(folder, 'commit', '-qm', 'Go on', '--allow-empty');
  git(folder, 'switch', '-q', 'main');
  git(folder, 'commit', '-qm', 'Go on', '--allow-empty');
  return folder;
}

function checkOutTopic(from, ...flags) {
  const folder = folderWith({});
  git(folder, 'clone', '-qb', 'topic', ...flags, pathToFileURL(from).href, '.');
  return folder;
}

test('with the sources of a release it downloads the binary, and compiles nothing', async (t) => {
  const { origin } = await released(t);
  const cache = folderWith({});
  const { status, log, summary } = await runAction({ origin, cache, workspace: folderWith(TRUE) });
  assert.equal(status, 0, log);
  assert.match(log, /^Downloaded groundcheck-linux-x64\.tar\.gz/m);
  assert.doesNotMatch(log, BUILD);
  assert.deepEqual(readdirSync(cache), []);
  assert.match(summary, /pass/i);
});

test('a download that is not as listed is never run', async (t) => {
  const { origin, assets } = await released(t);
  appendFileSync(join(assets, 'groundcheck-linux-x64.tar.gz'), '\0');
  const { status, log, summary } = await runAction({ origin, workspace: folderWith(TRUE) });
  assert.deepEqual([status, summary], [2, '']);
  assert.match(log, /^::error .*The SHA-256 of groundcheck-linux-x64\.tar\.gz is \w{64}, but/m);
});

test('with no release it builds once, even if the check fails, and again when its sources change', async (t) => {
  const { origin, assets } = await released(t);
  rmSync(assets, { recursive: true });
  const action = copyOfRepository();
  const job = { origin, action, cache: folderWith({}), workspace: folderWith({ ...TRUE, 'docs/a.md': FALSE_CLAIM }) };
  const runs = [await runAction(job), await runAction(job)];
  appendFileSync(join(action, 'src/lib.rs'), '\n');
  runs.push(await runAction(job));
  assert.deepEqual(
    runs.map(({ status, log }) => `${status} ${BUILD.test(log) ? 'built' : 'cached'}`),
    ['1 built', '1 cached', '1 built'],
  );
});

test('it builds if the release is of other sources, or has no binary for the runner', async (t) => {
  const { origin } = await released(t);
  const action = copyOfRepository();
  appendFileSync(join(action, 'hosts/cli/src/main.rs'), '\n');
  for (const [job, reason] of [
    [{ action }, /sources at this ref are not those of v/],
    [{ env: { RUNNER_ARCH: 'ARM' } }, /no binary for linux-arm,/],
  ]) {
    const { status, log } = await runAction({ origin, workspace: folderWith(TRUE), ...job });
    assert.equal(status, 0, log);
    assert.match(log, reason);
    assert.match(log, BUILD);
  }
});

test("the manual's job reports what a pull request made false, and on a push everything", async (t) => {
  const { origin } = await released(t);
  const workspace = checkOutTopic(upstream());
  const on = (github) => runAction({ origin, workspace, inputs: inputsIn(WORKFLOWS_OF_MANUAL[0], github) });
  const ofPullRequest = await on({ base_ref: 'main' });
  assert.deepEqual([ofPullRequest.status, annotated(ofPullRequest)], [1, ['docs/a.md']]);
  assert.match(ofPullRequest.summary, /docs\/a\.md/);
  assert.deepEqual(annotated(await on({})), ['docs/a.md', 'docs/old.md']);
});

test('in a shallow checkout it fetches what `since` needs, or says that it could not', async (t) => {
  const { origin } = await released(t);
  const from = upstream();
  const run = (since, workspace = checkOutTopic(from, '--depth=1')) =>
    runAction({ origin, workspace, inputs: { since } });
  for (const since of ['main', 'origin/main', git(from, 'rev-parse', 'main').trim(), 'HEAD~2'])
    assert.deepEqual(annotated(await run(since)), ['docs/a.md'], since);

  const misspelt = await run('mian');
  assert.equal(misspelt.status, 2);
  assert.match(misspelt.log, /^::error .*'mian', which is not in the checkout/m);

  const cutOff = checkOutTopic(from, '--depth=1');
  rmSync(from, { recursive: true });
  const { status, log } = await run('main', cutOff);
  assert.equal(status, 2);
  assert.match(log, /^::error .*fetch-depth: 0/m);
});

test('inputs are split into words, and never run', async (t) => {
  const { origin } = await released(t);
  const names = ['my notes/a.md', 'my notes/old plan.md', '$(touch ran).md', '-b.md', 'other.md'];
  const workspace = folderWith({ ...TRUE, ...Object.fromEntries(names.map((name) => [name, FALSE_CLAIM])) });
  const inputs = {
    paths: `"my notes/a.md" 'my notes/old plan.md' -b.md\n"$(touch ran).md"\n`,
    args: "--exclude '**/old *'",
  };
  const run = await runAction({ origin, workspace, inputs });
  assert.deepEqual(annotated(run).sort(), ['$(touch ran).md', '-b.md', 'my notes/a.md']);
  assert.equal(existsSync(join(workspace, 'ran')), false);
});

test('in another folder, annotations still have paths from the root', async (t) => {
  const { origin } = await released(t);
  const workspace = checkOutTopic(upstream());
  const inputs = { 'working-directory': 'docs', paths: 'old.md', 'sarif-file': 'out/log.sarif' };
  assert.deepEqual(annotated(await runAction({ origin, workspace, inputs })), ['docs/old.md']);
  assert.ok(existsSync(join(workspace, 'docs/out/log.sarif')));
});

test('bad inputs fail with their cause, and leave no SARIF file', async (t) => {
  const { origin } = await released(t);
  const workspace = folderWith(TRUE);
  for (const [inputs, cause] of [
    [{ args: '--misspelt' }, /unexpected argument '--misspelt'/],
    [{ paths: "it's" }, /^::error .*'paths' has a quote that is not closed/m],
    [{ since: 'main' }, /^::error .*'since' needs a git checkout/m],
  ]) {
    const { status, log } = await runAction({ origin, workspace, inputs: { ...inputs, 'sarif-file': 'a.sarif' } });
    assert.equal(status, 2, log);
    assert.match(log, cause);
    assert.equal(existsSync(join(workspace, 'a.sarif')), false);
  }
});

test("the manual's script for other CI systems runs", async (t) => {
  const { url } = await released(t);
  const [, script] = /^```sh\n(.*?)^```/ms.exec(MANUAL);
  const env = { PATH: process.env.PATH, RELEASE: url.slice(0, -1) };
  const { status, log } = await bash(script, { cwd: checkOutTopic(upstream()), env });
  assert.equal(status, 1, log);
  assert.match(log, /^groundcheck-linux-x64\.tar\.gz: OK\ndocs\/a\.md:1:/);
});
