// Files as each version of each format wrote them. They are never rewritten, and must go on opening.
// Stores, event logs and share links are opened by the tests of records, the hook and the page.

import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import * as groundcheck from 'groundcheck';

const stored = (name) => readFileSync(`tests/data/${name}`, 'utf8');
const codes = ({ findings }) => findings.map(({ code, severity }) => `${code} ${severity}`);
const PAY = 'def total(a, b):\n    if a < 0:\n        return 0\n    return a + b\n';

test('a trace keeps its pass until the code changes, and can be added to', async () => {
  const trace = stored('trace-v1.jsonl');
  const actionFor = async (code) =>
    (await groundcheck.resumeTrace(trace, { files: { 'src/pay.py': code } })).details.paths[0].action;
  const versions = [PAY, PAY.replaceAll('\n', ' \r\n'), PAY.replace('+', '-')];
  assert.deepEqual(await Promise.all(versions.map(actionFor)), ['skip', 'skip', 'traverse']);
  assert.equal((await groundcheck.appendTrace(trace, { record: { type: 'RESUME_START' } })).details.seq, 7);
});

test('a trace report tells when its input has changed', async () => {
  const findingsFor = async (code) =>
    codes(await groundcheck.check(stored('trace-report-v1.md'), { files: { 'src/pay.py': code } }));
  assert.deepEqual(
    [await findingsFor(PAY), await findingsFor(`${PAY}# More\n`)],
    [[], ['INPUT_CHANGED warning', 'CLAIMS_NONE_CHECKED info']],
  );
});

test('settings have each of their effects', async () => {
  const files = { 'groundcheck.json': stored('settings-v1.json'), 'src/a.ts': '', 'skills/acme_ship/SKILL.md': '' };
  const text = 'See `src/gone.ts` and `vendor/gone.ts`. `src/a.ts` has 900 lines.\n\nIt is `acme_ship` or `acme_gone`.';
  assert.deepEqual(codes(await groundcheck.checkClaims(text, { files })), [
    'NAME_NOT_FOUND error',
    'PATH_NOT_FOUND warning',
  ]);
});

test('an envelope verifies with its key', async () => {
  const gate = async (hmacKey) => {
    const options = { payload: 'Done.\n', hmacKey, now: '2026-12-02' };
    return (await groundcheck.verifyEnvelope(stored('sealed-v1.json'), options)).details.failureCode;
  };
  assert.deepEqual(
    [await gate('a key that is at least 32 bytes long'), await gate('another')],
    [null, 'INTEGRITY_MISMATCH'],
  );
});

test('a reproduction has its verdict', async () => {
  const { verdict, details } = await groundcheck.check(stored('reproduction-v1.md'));
  assert.deepEqual([verdict, details.determinism], ['pass', 'stable']);
});

test('a report can be shown', async () => {
  const report = JSON.parse(stored('report-v1.json'));
  assert.deepEqual(JSON.parse(await groundcheck.formatReport(report, 'json')), report);
  assert.match((await groundcheck.outline(report)).summary, /1 error.* configurations/);
});
