// What hosts add to the checks of envelopes: finding files, keeping to folders, and logging.

import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { findEnvelopes, sealEnvelope, verifyEnvelope, Workspace } from 'groundcheck';
import { HAND_OFF } from './support/calls.ts';
import { command } from './support/command.ts';
import { fromWit, underJco } from './support/component.ts';
import { folderWith } from './support/folder.ts';

const { 'findings.envelope.json': sidecar, 'findings.md': payload, 'contracts/edge.yaml': contract } = HAND_OFF;
const hmacKey = 'a key that is at least 32 bytes long';

function run(cwd, line, env = {}) {
  return command(`envelope ${line}`.split(' '), '', { cwd, env: { ...process.env, ECL_HMAC_KEY: '', ...env } });
}

function verify(cwd, line, env = {}) {
  const { stdout, status } = run(cwd, `verify ${line} --contracts contracts --format json`, env);
  const reports = stdout
    .trim()
    .split('\n')
    .map((report) => JSON.parse(report));
  return [status, ...reports.map(({ verdict, details }) => details.failureCode ?? verdict)];
}

const changed = (change) => JSON.stringify({ ...JSON.parse(sidecar), ...change });

test('a sidecar, a payload or a folder can be named, and no sidecar is no pass', () => {
  const cwd = folderWith({ ...HAND_OFF, 'findings.envelope.other.json': '{}', 'sub/a.md': '', 'findings.txt': '' });
  assert.deepEqual(verify(cwd, 'findings.envelope.json'), [0, 'pass']);
  assert.deepEqual(verify(cwd, 'findings.md'), [1, 'pass', 'SCHEMA_INVALID']);
  assert.deepEqual(verify(cwd, '.'), [1, 'pass', 'SCHEMA_INVALID']);
  assert.deepEqual(verify(cwd, 'findings.txt'), [1, 'INTEGRITY_MISMATCH', 'SCHEMA_INVALID']);
  assert.deepEqual(verify(cwd, 'sub sub/a.md'), [3, 'inconclusive', 'inconclusive']);
  assert.deepEqual(verify(cwd, 'nothing.md'), [2, 'invalid']);
});

test('a payload is not read through a link that leads outside, nor from a pipe', () => {
  const [cwd, outside] = [folderWith({ ...HAND_OFF, 'kept.md': payload }), folderWith({ 'a.md': payload })];
  const replaced = (make) => {
    rmSync(join(cwd, 'findings.md'), { force: true });
    make(join(cwd, 'findings.md'));
    return verify(cwd, 'findings.envelope.json')[1];
  };
  assert.equal(
    replaced((path) => symlinkSync('kept.md', path)),
    'pass',
  );
  assert.equal(
    replaced((path) => symlinkSync(join(outside, 'a.md'), path)),
    'INTEGRITY_MISMATCH',
  );
  assert.equal(
    replaced((path) => symlinkSync(path, path)),
    'INTEGRITY_MISMATCH',
  );
  assert.equal(
    replaced((path) => execFileSync('mkfifo', [path])),
    'INTEGRITY_MISMATCH',
  );
  symlinkSync(outside, join(cwd, 'door'));
  writeFileSync(join(cwd, 'findings.envelope.json'), sidecar.replace('findings.md', 'door/a.md'));
  assert.deepEqual(verify(cwd, 'findings.envelope.json --root .'), [1, 'INTEGRITY_MISMATCH']);
});

test('the log gets one line for each event, and only inside the root', () => {
  const cwd = folderWith({ ...HAND_OFF, 'b.envelope.json': changed({ thread_id: '../../escaped' }) });
  const trace = join(cwd, '.eidolons/.trace');
  const own = `${JSON.parse(sidecar).thread_id}.jsonl`;
  assert.deepEqual(verify(cwd, '. findings.md --log'), [0, 'pass', 'pass', 'pass']);
  assert.deepEqual(readdirSync(trace), [own, 'unknown.jsonl']);
  assert.match(readFileSync(join(trace, own), 'utf8'), /^(\{.*"event":"verify_pass".*\}\n){2}$/);

  const outside = folderWith({});
  for (const [link, target] of [
    [join(trace, own), join(outside, 'log')],
    [join(cwd, '.eidolons'), outside],
  ]) {
    rmSync(link, { recursive: true });
    symlinkSync(target, link);
    assert.equal(verify(cwd, 'findings.md --log')[0], 2);
    assert.deepEqual(readdirSync(outside), []);
  }
});

test('the command seals with the key of the environment, and replaces only its own sidecar', () => {
  const cwd = folderWith({ ...HAND_OFF, 'findings.txt': 'other' });
  const env = { ECL_HMAC_KEY: hmacKey };
  assert.equal(run(cwd, 'seal findings.md --from scout --to builder --trust-level high', env).status, 0);
  assert.equal(run(cwd, 'seal findings.txt --from scout --to builder').status, 2);
  assert.deepEqual(verify(cwd, 'findings.md --strict', env), [0, 'pass']);
  assert.deepEqual(verify(cwd, 'findings.md'), [1, 'INTEGRITY_MISMATCH']);
  assert.equal(run(cwd, 'seal findings.txt --from Scout --to builder -o new.json').status, 2);
  assert.ok(!existsSync(join(cwd, 'new.json')));
});

test('a payload is not failed by the sidecar of its namesake', () => {
  const cwd = folderWith({ ...HAND_OFF, 'findings.txt': 'other', 'out/a': '' });
  assert.deepEqual(verify(cwd, 'findings.txt'), [1, 'INTEGRITY_MISMATCH']);
  const seal = (to) => run(cwd, `seal findings.txt --from scout --to builder -o ${to}`).stderr;
  assert.equal(seal('findings.txt.envelope.json'), '');
  assert.deepEqual(verify(cwd, 'findings.txt'), [0, 'pass']);
  assert.match(seal('out/findings.envelope.json'), /not beside its payload/);
});

test("ECL's format has that checker's exit codes", () => {
  const warned = changed({ edge_origin: undefined });
  const cwd = folderWith({ ...HAND_OFF, 'w.envelope.json': warned, 'f.envelope.json': '{', 'sub/a': '' });
  const status = (path) => run(cwd, `verify ${path} --contracts contracts --format ecl`).status;
  assert.deepEqual(['findings.md', 'sub', 'gone', '--nope', '.', 'w.envelope.json'].map(status), [0, 1, 1, 1, 2, 4]);
});

test('the package and the component seal what the package verifies', async () => {
  const options = { file: 'findings.md', from: 'scout', to: 'builder' };
  const text = (val) => ({ tag: 'text', val });
  const given = { ...options, hmacKey: text(hmacKey), now: '2026-12-01', random: new Uint8Array(10) };
  const ofComponent = fromWit((await underJco()).sealEnvelope(text(payload), given));
  for (const { details } of [await sealEnvelope(payload, { ...options, hmacKey }), ofComponent]) {
    const verdict = async (more) =>
      (await verifyEnvelope(details.envelope, { payload, contracts: [contract], hmacKey, ...more })).verdict;
    assert.equal(await verdict({ strict: true, requireHmac: true }), 'pass');
    assert.equal(await verdict({ hmacKey: 'other' }), 'fail');
    assert.equal(await verdict({ payload: undefined }), 'inconclusive');
    assert.equal(await verdict({ payload: {} }), 'invalid');
    assert.equal(await verdict({ strickt: true }), 'invalid');
  }
});

test('a workspace is asked only for what is needed, and anew each time', async () => {
  const stored = { ...HAND_OFF };
  const others = Array.from({ length: 100 }, (_, index) => `src/${index}.ts`);
  const asked = [];
  const listing = Object.fromEntries([...Object.keys(stored), ...others].map((path) => [path, null]));
  const files = new Workspace(listing, async (path) => asked.push(path) && stored[path]);
  const [file] = await findEnvelopes('findings.md', { files });
  const verdict = async (given) =>
    (await verifyEnvelope(sidecar, { file, files: given, contracts: 'contracts' })).verdict;
  assert.equal(await verdict(files), 'pass');
  assert.deepEqual(asked.sort(), ['contracts/edge.yaml', 'findings.md']);
  stored['findings.md'] += '.';
  assert.equal(await verdict(files), 'fail');
  assert.equal(await verdict(listing), 'inconclusive');
});
