// Checks one model file in a fresh Node process, as a user's script would, and prints what that took.
// Arguments: the file, the options as JSON, and how many times to check it.

import { readFileSync } from 'node:fs';
import { checkModel, init } from 'groundcheck';

export interface InNode {
  configurations: number;
  complete: boolean;
  /** Of the calls alone, with the compiler's threads. */
  cpuSeconds: number;
  medianMs: number;
}

const [file = '', options = '{}', times = '1'] = process.argv.slice(2);
const text = readFileSync(file, 'utf8');
await init();
const before = process.cpuUsage();
const durations: number[] = [];
let details = { configurations: 0, complete: false };
while (durations.length < Number(times)) {
  const start = performance.now();
  ({ details } = await checkModel(text, { ...JSON.parse(options), format: 'json' as const }));
  durations.push(performance.now() - start);
}
const { user, system } = process.cpuUsage(before);
const result: InNode = {
  configurations: details.configurations,
  complete: details.complete,
  cpuSeconds: (user + system) / 1e6,
  medianMs: durations.sort((left, right) => left - right)[durations.length >> 1] ?? Number.NaN,
};
console.log(JSON.stringify(result));
