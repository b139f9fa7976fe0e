// The search of state machines, beside SPIN and stateright. `--alone` leaves those two out.

import { cpus } from 'node:os';
import { onPath, output, say } from '../scripts/lib/shell.ts';
import { ensureRust, systemInstall } from '../scripts/lib/tools.ts';
import { inNode, native, spin, stateright } from './contestants.ts';
import { type Benchmark, chain, counters, everyday, philosophers, relay } from './models.ts';

const SEARCH_ONLY: string[] = ['S2', 'S7'];

const isAlone = process.argv.includes('--alone');
const needed = (isAlone ? [] : ['spin', 'gcc']).filter((tool) => !onPath(tool));
ensureRust();
if (needed.length > 0) systemInstall(needed, `The benchmark needs ${needed.join(', ')} on the PATH.`);

function race(benchmark: Benchmark) {
  const name = `${benchmark.family} ${benchmark.size}`;
  say(`Running ${name}`);
  return {
    name,
    size: benchmark.configurations,
    search: { node: inNode(benchmark, SEARCH_ONLY), native: native(benchmark, SEARCH_ONLY) },
    all: { node: inNode(benchmark), native: native(benchmark) },
    rivals: isAlone ? undefined : { spin: spin(benchmark), stateright: stateright(benchmark) },
  };
}

type Race = ReturnType<typeof race>;

const races: Race[] = [counters(7), philosophers(17), relay(400)].map(race);
const seconds = ({ cpuSeconds, order }: { cpuSeconds: number; order?: string }): string =>
  `${cpuSeconds.toFixed(2)} s${order ? ` (${order})` : ''}`;
const times = (ratio: number): string => `${ratio.toFixed(1)}×`;

function table(title: string, rows: Record<string, (race: Race) => string | undefined>): void {
  const line = (cells: (string | undefined)[]): string => `| ${cells.join(' | ')} |`;
  const body = Object.entries(rows).map(([label, cell]) => [label, ...races.map(cell)]);
  const head = [
    [title, ...races.map(({ name }) => name)],
    ['---', ...races.map(() => '--:')],
  ];
  console.log(`\n${[...head, ...body.filter((cells) => cells.every(Boolean))].map(line).join('\n')}`);
}

const overSpin = ({ rivals, search }: Race): number => (rivals?.spin.cpuSeconds ?? Number.NaN) / search.node.cpuSeconds;
const perConfiguration = (peakBytes: number, { size }: Race): string => (peakBytes / size).toFixed(0);

console.log(
  `\n${cpus()[0]?.model}, ${cpus().length} cores; Node ${process.version}; ${output('rustc', ['--version'])}`,
);
table('CPU time, S2 and S7', {
  Configurations: ({ size }) => size.toLocaleString('en'),
  'groundcheck, wasm in Node': ({ search }) => seconds(search.node),
  'groundcheck, native': ({ search }) => seconds(search.native),
  SPIN: ({ rivals }) => rivals && seconds(rivals.spin),
  stateright: ({ rivals }) => rivals && seconds(rivals.stateright),
  'SPIN ÷ wasm': (race) => race.rivals && times(overSpin(race)),
  'stateright ÷ native': ({ rivals, search }) =>
    rivals && times(rivals.stateright.cpuSeconds / search.native.cpuSeconds),
});
if (!isAlone) {
  const product = races.map(overSpin).reduce((left, right) => left * right);
  console.log(`\nGeometric mean of SPIN ÷ wasm: ${times(product ** (1 / races.length))}`);
}
table('All 14 checks ÷ S2 and S7', {
  'wasm in Node, the call alone': ({ all, search }) => times(all.node.call.cpuSeconds / search.node.call.cpuSeconds),
  native: ({ all, search }) => times(all.native.cpuSeconds / search.native.cpuSeconds),
});
table('Peak bytes per configuration', {
  'groundcheck, Node, all checks': (race) => perConfiguration(race.all.node.peakBytes, race),
  'groundcheck, native, all checks': (race) => perConfiguration(race.all.native.peakBytes, race),
  SPIN: (race) => race.rivals && perConfiguration(race.rivals.spin.peakBytes, race),
});
console.log(
  `\n20 states, median of 1,000 calls in Node: ${inNode(everyday(), undefined, 1000).call.medianMs.toFixed(2)} ms`,
);
console.log(`A chain of 100,000 states, first call in Node: ${inNode(chain(100_000)).call.medianMs.toFixed(0)} ms`);
