// Systems in the playground.

import assert from 'node:assert/strict';
import { after, test } from 'node:test';
import { pageFolder } from '../../scripts/lib/paths.ts';
import { openInChromium, paste, untilReported } from './support/browser.ts';
import { example } from './support/calls.ts';

const { page, problems, close } = await openInChromium(pageFolder);
after(close);

async function texts(selector) {
  await untilReported(page);
  return (await page.locator(selector).allTextContents()).map((text) => text.trim());
}

const openTab = (name) => page.getByRole('tab', { name }).click();
const goToStep = (at) => page.getByLabel('Step of the run').fill(String(at));
const currentStates = () => texts('.state.current > text');

async function open(text) {
  await untilReported(page);
  await paste(page, text);
  await openTab('Diagram');
}

const REGIONS = `stateDiagram-v2
  [*] --> Idle
  Idle --> Job : start
  state Job {
    [*] --> Fetching
    Fetching --> Fetched : fetch
    --
    [*] --> Asking
    Asking --> Denied : deny
  }
  Job --> Done : finish [in(Fetched) && !in(Denied)]
  Done --> [*]`;

test('each machine is drawn, and a step says who moves, on what, and what changes', async () => {
  await open(example('protocols/alternating-bit-broken.mmd'));
  assert.deepEqual(await texts('.machines .side'), ['Sender', 'Receiver']);
  assert.ok((await texts('.arrow > text')).includes('submit / data!bit'));
  await goToStep(3);
  assert.deepEqual(await currentStates(), ['Sending', 'Delivering']);
  assert.deepEqual(await texts('.now > span'), ['Step 3 of 9: Receiver Listening → Delivering on data?0']);
  assert.deepEqual(await texts('.variable.changed'), ['undelivered = 0 (was 1)', 'data = [0] (was [0, 0])']);
  assert.deepEqual(await texts('.arrow.last > text'), ['data?d [d == expected]']);
  await goToStep(0);
  assert.deepEqual(await currentStates(), ['Ready', 'Listening']);
  assert.ok((await texts('.variable')).includes('undelivered = 0'));
  await openTab('Transitions');
  assert.deepEqual(await texts('caption'), ['Transitions', 'Variables', 'Channels']);
  assert.deepEqual((await texts('td')).slice(-4), ['ack', '2', '0 to 1', 'lossy']);
});

test('an arrow from a state to itself ends at that state', async () => {
  await open('stateDiagram\n[*] --> A\nA --> A : again');
  const [box, head] = await Promise.all(
    ['.state > .box', '.arrow:has(> text) > .head'].map((selector) => page.locator(selector).boundingBox()),
  );
  assert.ok(head.x <= box.x + box.width && box.x <= head.x + head.width);
  assert.ok(head.y <= box.y + box.height && box.y <= head.y + head.height);
  await open('stateDiagram\n[*] --> A\nA --> A');
  assert.doesNotMatch(await page.innerHTML('.frame'), /NaN/);
});

test('a machine with copies is drawn once, and its states say which copies are in them', async () => {
  await open(example('protocols/two-phase-commit-broken.mmd'));
  assert.deepEqual(await texts('.machines .side'), ['TM', 'RM × N']);
  assert.deepEqual(await texts('.state.error.current > text'), ['Decided', 'Prepared', 'Aborted', 'Committed']);
  assert.deepEqual(await texts('.copies'), ['[2]', '[0]', '[1]']);
  assert.ok((await texts('.variable')).includes('decision = COMMIT'));
  await goToStep(0);
  assert.deepEqual(await texts('.copies'), ['[0] [1] [2]']);
});

test('regions are drawn as their combinations, or as machines if they are declared so', async () => {
  const plain = REGIONS.replace(/ {2}Job --> Done.*/s, '');
  await open(plain);
  assert.deepEqual(await texts('.state.error.current > text'), ['Fetched & Denied']);
  assert.equal(await page.locator('.arrow.taken').count(), 3);
  await open(REGIONS.replace('[*] --> Asking', '%% groundcheck: process Login\n$&'));
  assert.deepEqual(await texts('.machines .side'), ['Main', 'Job.1, inside Main.Job', 'Login, inside Main.Job']);
  assert.deepEqual(await currentStates(), ['Job', 'Fetched', 'Denied']);
  await goToStep(0);
  assert.deepEqual(await currentStates(), ['Idle']);
});

test('a JSON system may have any names, both forms of guard, and a way out of a region', async () => {
  const [markup, both] = ['<img src=x onerror=alert(1)>', 'A & B'];
  const guard = { all: [{ variable: 'n', op: '==', value: 0 }, 'n < 1'] };
  const machines = [
    { name: 'Main', init: 'Busy', states: [{ id: 'Busy' }, { id: both }], transitions: [] },
    {
      name: markup,
      inside: 'Main.Busy',
      init: 'constructor',
      states: [{ id: 'constructor' }],
      transitions: [
        { from: 'constructor', to: `Main.${both}`, event: markup, guard, updates: [{ variable: 'n', op: 'inc' }] },
      ],
    },
  ];
  const variables = [{ name: 'n', kind: 'integer', min: 0, max: 1, init: 0 }];
  await open(JSON.stringify({ schemaVersion: 2, variables, machines }));
  assert.deepEqual(await texts('.state.error.current > text'), [both]);
  assert.equal(await page.locator('.arrow.last').count(), 1);
  assert.ok((await texts('.now'))[0].includes(markup));
  await openTab('Transitions');
  assert.deepEqual((await texts('td')).slice(3, 6), ['n == 0 && n < 1', `Main.${both}`, 'n++']);
  assert.equal(await page.locator('main img').count(), 0);
});

test('of many machines, those that move are drawn', async () => {
  const machine = (_, number) => ({
    name: `M${number}`,
    init: 'A',
    states: [{ id: 'A', terminal: true }, ...(number === 29 ? [{ id: 'B' }] : [])],
    transitions: number === 29 ? [{ from: 'A', to: 'B' }] : [],
  });
  await open(JSON.stringify({ schemaVersion: 2, machines: Array.from({ length: 30 }, machine) }));
  assert.match((await texts('.part'))[0], /12 of 30 machines/);
  assert.equal((await texts('.machines .side')).at(-1), 'M29');
});

test('a system is shown beside its earlier one', async () => {
  await open(example('protocols/two-phase-commit-broken.mmd'));
  await page.getByText('Earlier model').click();
  await page.getByRole('textbox', { name: 'Earlier model' }).fill(example('protocols/two-phase-commit.mmd'));
  assert.deepEqual(await texts('.sides .machines .side'), ['TM', 'RM × N', 'TM', 'RM × N']);
  assert.ok((await texts('.arrow.changed > text')).includes('+ give_up'));
});

test('nothing went wrong', () => {
  assert.deepEqual(problems, []);
});
