// Random statecharts against the real XState.

import assert from 'node:assert/strict';
import { test } from 'node:test';
import { checkModel, convertModel } from 'groundcheck';
import { statechart } from './support/random-statechart.ts';
import { followedFields, LOSES_A_STATE, NEVER_RESTS, stepsOfModel, stepsOfXState } from './support/statechart-steps.ts';

const CHARTS = Number(process.env.FSM_SEEDS ?? 300);

test('the reachable states, their context and the steps between them are those of XState', async () => {
  const seen = { compared: 0, parallel: 0, context: 0, history: 0, raised: 0 };
  for (let seed = 1; seed <= CHARTS; seed++) {
    const source = statechart(seed);
    const { text } = (await convertModel(source, { to: 'json' })).details;
    const model = JSON.parse(text ?? '{}');
    const fields = followedFields(model);
    const wanted = stepsOfXState(source, fields);
    if (wanted === NEVER_RESTS) continue;
    const { findings, details } = await checkModel(source, { only: ['A5'] });
    const said = findings.filter(({ severity }) => severity !== 'info').map(({ code }) => code);
    if (wanted === LOSES_A_STATE) {
      assert.ok(said.includes('MODEL_NOT_HELD'), `seed ${seed}: ${source}`);
      continue;
    }
    assert.deepEqual(stepsOfModel(model, fields), wanted, `seed ${seed}: ${source}`);
    // The bounds that the fields are given hold, and nothing is left unchecked.
    assert.deepEqual([details.complete, said], [true, []], `seed ${seed}: ${source}`);
    seen.compared++;
    seen.parallel += Number(text.includes(' & '));
    seen.context += Number(fields.length > 0);
    seen.history += Number(text.includes('history '));
    seen.raised += Number(text.includes('(raised '));
  }
  for (const [feature, count] of Object.entries(seen)) assert.ok(count > CHARTS / 10, `${feature}: ${count}`);
});
