// BEEM, the benchmark for explicit model checkers: its published sizes and results, through the package.

import assert from 'node:assert/strict';
import { test } from 'node:test';
import { checkModel } from 'groundcheck';
import { fixture, skip } from './support/conformance.ts';

/** The largest that is searched has 8.7 million. */
const MAX_CONFIGURATIONS = 10_000_000;

test('BEEM models have their size, their shortest deadlock and their leads-to results', { skip }, async (t) => {
  // Left out are only those with no `deadlockSteps`, which have 14 to 63 million configurations.
  const known = Object.entries(JSON.parse(fixture('beem/expected.json'))).filter(
    ([, expected]) => 'deadlockSteps' in expected,
  );
  assert.ok(known.length >= 40);
  for (const [name, { configurations, deadlockSteps, leadsTo = {} }] of known) {
    await t.test(name, async () => {
      const only = Object.keys(leadsTo).length > 0 ? ['S2', 'A9'] : ['S2'];
      const { findings, details } = await checkModel(fixture('beem', `${name}.json`), {
        only,
        maxStates: MAX_CONFIGURATIONS,
      });
      const ofCheck = (id) => findings.filter(({ code }) => code.startsWith(`${id}_`));
      const deadlocks = ofCheck('S2').map(({ path }) => path.length);
      const broken = ofCheck('A9').map(({ evidence }) => evidence.invariant.id);
      assert.deepEqual(
        {
          configurations: details.configurations,
          complete: details.complete,
          undecided: details.checks.filter(({ status }) => status === 'inconclusive'),
          deadlockSteps: deadlocks.length > 0 ? Math.min(...deadlocks) : null,
          leadsTo: Object.fromEntries(Object.keys(leadsTo).map((id) => [id, !broken.includes(id)])),
        },
        { configurations, complete: true, undecided: [], deadlockSteps, leadsTo },
      );
    });
  }
});
