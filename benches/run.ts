// `npm run bench`: every benchmark, each in a process of its own. `npm run bench -- envelopes` runs only that one.

import { at, run, say, stop } from '../scripts/lib/shell.ts';

const BENCHMARKS: string[] = [
  'envelopes',
  'records',
  'claims-accuracy',
  'claims-speed',
  'traces',
  'growth',
  'hook',
  'editor',
  'hook-history',
  'mcp',
  'page',
  'machines',
];

/** These run only when they are named, since they fetch gigabytes. */
const ON_REQUEST: string[] = ['claims-real-text', 'outline', 'real-machines', 'repository', 'session-real-logs'];

const words: string[] = process.argv.slice(2);
const flags: string[] = words.filter((word) => word.startsWith('-'));
const chosen: string[] = words.filter((word) => !flags.includes(word));
for (const name of chosen.length > 0 ? chosen : BENCHMARKS) {
  const known = [...BENCHMARKS, ...ON_REQUEST];
  if (!known.includes(name)) stop(`There is no benchmark \`${name}\`. Choose from ${known.join(', ')}.`);
  say(`Benchmark: ${name}`);
  run(process.execPath, ['--import', 'tsx', at('benches', `${name}.ts`), ...flags], { stdio: ['ignore', 1, 2] });
}
