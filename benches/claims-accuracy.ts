// How many planted false claims are caught, and how many true or exempt ones raise an alarm. `--show` lists the misses.
// The rules were tuned on these wordings, so this shows a regression, and says nothing about real text.

import { checkClaims, Workspace } from 'groundcheck';
import { CORPUS, PROJECT } from './claims/corpus.ts';
import { exempt, PLANTERS, plant } from './claims/planted.ts';

const EACH = 100;
const files = new Workspace(PROJECT);

/** How many of the texts fail. */
async function flagged(texts: string[], isTrue: boolean): Promise<number> {
  let count = 0;
  for (const text of texts) {
    const { findings } = await checkClaims(text, { files });
    const finding = findings.find(({ severity }) => severity === 'error' || (isTrue && severity === 'warning'));
    if (finding) count++;
    if (Boolean(finding) === isTrue && process.argv.includes('--show')) console.log(text, '\n  ', finding?.message);
  }
  return count;
}

const total = { caught: 0, false: 0, alarms: 0, true: 0 };
for (const [kind, planter] of Object.entries({ ...PLANTERS, exempt })) {
  const cells: string[] = [];
  for (const [language, corpus] of Object.entries(CORPUS)) {
    const planted = kind === 'exempt' ? [] : plant(planter, corpus, false, EACH);
    const [caught, alarms] = [await flagged(planted, false), await flagged(plant(planter, corpus, true, EACH), true)];
    total.caught += caught;
    total.false += planted.length;
    total.alarms += alarms;
    total.true += EACH;
    cells.push(`${language} ${caught}/${planted.length} caught, ${alarms}/${EACH} alarms`);
  }
  console.log(`${kind.padEnd(9)} ${cells.join('; ')}`);
}
const rate = (part: number, whole: number): string => `${part} of ${whole} (${((100 * part) / whole).toFixed(1)}%)`;
console.log(`Caught: ${rate(total.caught, total.false)}. False alarms: ${rate(total.alarms, total.true)}.`);
