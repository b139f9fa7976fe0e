// ECL's fixtures, and its published schemas under ajv.

import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import Ajv from 'ajv/dist/2020.js';
import addFormats from 'ajv-formats';
import { sealEnvelope, verifyEnvelope } from 'groundcheck';
import { parse } from 'yaml';
import { example, HAND_OFF } from './support/calls.ts';
import { command } from './support/command.ts';
import { fixture, fixturePath, skip } from './support/conformance.ts';
import { folderWith } from './support/folder.ts';

const { 'findings.md': payload, 'contracts/edge.yaml': contract } = HAND_OFF;
const hmacKey = 'a key that is at least 32 bytes long';
const now = '2026-12-01T10:00:00Z';

function schema(name) {
  // They refer to each other by file name, across ids that differ in their folder.
  const read = (file) => ({ ...JSON.parse(fixture('envelope/schemas', file)), $id: file });
  const schemas = readdirSync(fixturePath('envelope/schemas')).map(read);
  return addFormats(new Ajv({ strict: false, schemas })).getSchema(`${name}.json`);
}

test('each fixture has its exit code, its gates and its failure code', { skip }, () => {
  const { fixtures, examples } = JSON.parse(fixture('envelope/expected.json'));
  assert.equal(Object.keys(fixtures).length, 12);
  for (const [name, { envelope, payload, env, upstream, derived }] of Object.entries({ ...fixtures, ...examples })) {
    const options = { cwd: fixturePath('envelope'), env: { ...process.env, ...env } };
    const run = (path, format) =>
      command(['envelope', 'verify', path, '--contracts', 'contracts', '--now', now, '--format', format], '', options);
    const { status, stdout } = run(envelope, 'ecl');
    const { results, exit_code } = JSON.parse(stdout);
    assert.deepEqual([name, status, exit_code], [name, (upstream ?? derived).exit_code, status]);
    for (const gate of upstream?.gates ?? []) {
      const found = results.find(({ id }) => id === gate.id);
      assert.deepEqual({ ...found, ...gate }, found, name);
    }
    assert.ok(stdout.includes(upstream?.output_contains ?? ''), name);
    const { failureCode, digest } = JSON.parse(run(payload, 'json').stdout).details;
    assert.deepEqual([name, failureCode, digest.sha256], [name, derived.verify_failure_code, derived.payload_sha256]);
  }
});

test('sealed envelopes, trace events and written records fit the published schemas', { skip }, async () => {
  const fits = (name, value) => {
    const validate = schema(name);
    assert.ok(validate(value), JSON.stringify(validate.errors));
  };
  const parent = HAND_OFF['findings.envelope.json'];
  for (const options of [
    {},
    { hmacKey, trustLevel: 'high' },
    { parent, performative: 'REFUSE', assumptions: ['refused: a'] },
  ]) {
    const { details } = await sealEnvelope(payload, { file: 'a b.md', from: 'scout', to: 'builder@1.0.0', ...options });
    fits('envelope.v2.1', details.envelope);
    fits('handoff-event.v1', details.event);
    fits(
      'handoff-event.v1',
      (await verifyEnvelope(details.envelope, { payload, hmacKey, contracts: [contract] })).details.event,
    );
  }
  const frontMatter = (text) => parse(text.split(/^---$/m)[1]);
  fits('reproduction.v1', frontMatter(example('repro/flaky.md')));
  for (const script of ['true', 'false', 'mkdir once']) {
    const cwd = folderWith({});
    command(['repro', 'run', '--', 'sh', '-c', script === 'mkdir once' ? `! ${script}` : script], '', { cwd });
    fits('reproduction.v1', frontMatter(readFileSync(join(cwd, 'reproduction.md'), 'utf8')));
  }
});

const uuid = '01a2310c-0100-7fff-bfff-ffffffffffff';
const VALUES = [
  ...[
    undefined,
    null,
    true,
    'true',
    0,
    -1,
    1,
    1.5,
    1e21,
    [],
    [''],
    [1],
    [null],
    [{}],
    {},
    { x_a: 1 },
    Array(33).fill('a'),
  ],
  ...[
    '',
    ' ',
    'a',
    'A',
    'a\n',
    '1',
    '1.0',
    '2.2',
    '1.0.0',
    '1.0.0\n',
    '١.٠.٠',
    'n/a',
    'a-1.0.0',
    'x'.repeat(241),
    '😀'.repeat(240),
  ],
  ...[
    '..',
    '/a',
    'a\\b',
    'f'.repeat(63),
    'F'.repeat(64),
    uuid,
    `${uuid}0`,
    `urn:uuid:${uuid}`,
    `ecl://thread/${uuid}/message/a`,
  ],
  ...[
    '2026-02-30T00:00:00Z',
    '2026-12-01',
    '2026-12-01T10:00:00',
    '2026-12-01T10:00:60Z',
    '2026-12-01T24:00:00Z',
    '2026-12-01T10:00:00+25:00',
  ],
  ...['QUERY', 'DECIDE', 'INFORM', 'high', 'none', 'implicit', 'validated', 'sha256'],
];

function* paths(value, path = []) {
  if (typeof value !== 'object' || value === null) return;
  for (const key of [...Object.keys(value), ...(Array.isArray(value) ? [] : ['other', 'x_own', 'x_Own'])]) {
    yield [...path, key];
    yield* paths(value[key], [...path, key]);
  }
}

test('strict mode rejects every mutated envelope that ajv rejects', { skip }, async (t) => {
  const options = {
    file: 'findings.md',
    from: 'scout@1.0.0',
    to: 'builder',
    hmacKey,
    handles: ['a'],
    assumptions: ['b'],
  };
  const { envelope } = (await sealEnvelope(payload, { ...options, parent: HAND_OFF['findings.envelope.json'] }))
    .details;
  Object.assign(envelope, {
    confidence: 0.5,
    constraints: { trust_level: 'standard', deadline_ts: now },
    expected_response: { performative: 'INFORM', shape_hint: 'a' },
    ise: {
      assertion_grade: 'validated',
      provenance: {
        methodology_version: 'a-1.0.0',
        tool_surface: ['a'],
        lateral_consults: [{ eidolon: 'a', performative: 'INFORM' }],
      },
      receiver_authorization: { auto_route: true, auto_merge: false, auto_deploy: false },
      verification: { fresh_context: true, checker: 'judge', transcript_access: 'none' },
    },
  });
  const validate = schema('envelope.v2.1');
  const verify = (mutant) => verifyEnvelope(mutant, { payload, hmacKey, contracts: [contract], strict: true, now });
  assert.deepEqual([validate(envelope), (await verify(envelope)).verdict], [true, 'pass']);
  const counts = { all: 0, rejected: 0 };
  for (const path of paths(envelope)) {
    for (const value of VALUES) {
      const copy = structuredClone(envelope);
      path.slice(0, -1).reduce((object, key) => object[key], copy)[path.at(-1)] = value;
      const text = JSON.stringify(copy);
      counts.all++;
      if (validate(JSON.parse(text))) continue;
      counts.rejected++;
      assert.equal((await verify(text)).verdict, 'fail', `${path.join('.')} = ${JSON.stringify(value)}`);
    }
  }
  assert.ok(counts.rejected > 3000);
  t.diagnostic(`ajv rejects ${counts.rejected} of ${counts.all}`);
});
