// SARIF from every checker, against the standard's own schema.

import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import Ajv from 'ajv';
import addFormats from 'ajv-formats';
import * as groundcheck from 'groundcheck';
import { at } from '../../scripts/lib/shell.ts';
import { inputsIn, runAction, WORKFLOWS_OF_MANUAL } from './support/action.ts';
import { CALLS } from './support/calls.ts';
import { folderWith } from './support/folder.ts';
import { INPUTS } from './support/inputs.ts';
import { released } from './support/release.ts';

const byName = { ...groundcheck };
const { $schema: _, ...schema } = JSON.parse(
  readFileSync(at('node_modules/@microsoft/sarif-multitool-ts/assets/sarif-2.1.0.schema.json'), 'utf8'),
);
// One of its patterns is not valid with the `u` flag.
const isValid = addFormats(new Ajv({ strict: false, unicodeRegExp: false })).compile(schema);

function assertValid(log, name) {
  assert.ok(isValid(log), `${name}: ${JSON.stringify(isValid.errors)}`);
  const [{ tool, results }] = log.runs;
  const rules = tool.driver.rules.map(({ id }) => id);
  assert.ok(
    results.every(({ ruleId }) => rules.includes(ruleId)),
    name,
  );
}

test('every kind of report is a valid log', async () => {
  const ofModels = INPUTS.map((input) => ({ ...input, call: 'checkModel' }));
  for (const { name, call, text, bytes, options } of [...CALLS, ...ofModels]) {
    const report = await byName[call](text ?? Uint8Array.from(bytes), options);
    assertValid(JSON.parse(await groundcheck.formatReport(report, 'sarif')), name);
  }
});

test('the schema can refuse a log', async () => {
  const log = await groundcheck.checkModel('{}', { format: 'sarif' });
  log.runs[0].results[0].locations[0].physicalLocation.region.startLine = 0;
  assert.equal(isValid(log), false);
});

test("the manual's CI job writes one log, with paths from the root", async (t) => {
  const { origin } = await released(t);
  const inputs = inputsIn(WORKFLOWS_OF_MANUAL.find((workflow) => workflow.includes('upload-sarif')));
  const workspace = folderWith({
    'docs/my café.md': 'See `src/gone.ts`.',
    'docs/a.mmd': 'stateDiagram\nA-->B',
    'src/a.ts': '',
  });
  const { status } = await runAction({ origin, workspace, inputs });
  const log = JSON.parse(readFileSync(join(workspace, inputs['sarif-file']), 'utf8'));
  assertValid(log, inputs['sarif-file']);
  const errors = log.runs[0].results.filter(({ level }) => level === 'error');
  const places = errors.map(({ locations }) => locations[0].physicalLocation.artifactLocation.uri);
  assert.deepEqual([status, places], [1, ['docs/a.mmd', 'docs/my%20caf%C3%A9.md']]);
});
