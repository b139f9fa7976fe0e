// logicprobe's fixtures.

import assert from 'node:assert/strict';
import { test } from 'node:test';
import { checkModel } from 'groundcheck';
import { fixture, skip } from './support/conformance.ts';

test("logicprobe's models give its hash, its error count and at least its codes", { skip }, async () => {
  const read = (name) => fixture('fsm/logicprobe', name);
  const expected = Object.entries(JSON.parse(read('expected.json')));
  assert.equal(expected.length, 6);
  for (const [name, { modelHash, errors, codes }] of expected) {
    const output = await checkModel(read(name), { format: 'logicprobe' });
    const found = output.checks.flatMap(({ findings }) => findings.map(({ code }) => code));
    const missing = codes.filter((code) => !found.includes(code));
    assert.deepEqual([name, output.modelHash, output.summary.errors, missing], [name, modelHash, errors, []]);
  }
});
