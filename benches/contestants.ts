// Runs one benchmark machine on each checker, and makes sure that all reach the same configurations.

import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { buildSync } from 'esbuild';
import { nativeCommand, packageFolder } from '../scripts/lib/paths.ts';
import { at, output, run, stop } from '../scripts/lib/shell.ts';
import type { InNode } from './in-node.ts';
import { fastest, type Measurement, measure, measureOnce, repeated, scratch } from './measure.ts';
import type { Benchmark } from './models.ts';
import { promela } from './promela.ts';

const ORDERS = ['bfs', 'dfs'] as const;

function agree(who: string, benchmark: Benchmark, reached: unknown): void {
  if (Number(reached) === benchmark.configurations) return;
  stop(
    `${who} reached ${reached} configurations of ${benchmark.family} ${benchmark.size}, not ${benchmark.configurations}.`,
  );
}

function modelFile({ family, model }: Benchmark): string {
  const file = join(scratch, `${family}.json`);
  writeFileSync(file, JSON.stringify(model));
  return file;
}

/** `cpuSeconds` is the whole process, start-up and compiling included; `call` is the check alone. */
export function inNode(benchmark: Benchmark, only?: string[], times = 1): Measurement & { call: InNode } {
  // Compiled beforehand, so that no TypeScript loader runs in the process that is timed.
  const script = join(scratch, 'in-node.mjs');
  const built = pathToFileURL(join(packageFolder, 'index.js')).href;
  buildSync({
    entryPoints: [at('benches', 'in-node.ts')],
    outfile: script,
    bundle: true,
    format: 'esm',
    platform: 'node',
    alias: { groundcheck: built },
    external: [built],
  });
  const args = [
    script,
    modelFile(benchmark),
    JSON.stringify({ only, maxStates: 2 * benchmark.configurations }),
    String(times),
  ];
  const runs = repeated(() => measureOnce(process.execPath, args));
  const call = fastest(runs.map(({ stdout }): InNode => JSON.parse(stdout)));
  agree('groundcheck in Node', benchmark, call.complete && call.configurations);
  return { ...fastest(runs), call };
}

export function native(benchmark: Benchmark, only?: string[]): Measurement {
  const flags = [
    '--format',
    'json',
    '--max-states',
    String(2 * benchmark.configurations),
    ...(only ? ['--only', only.join()] : []),
  ];
  const measured = measure(nativeCommand, ['fsm', 'check', modelFile(benchmark), ...flags]);
  agree('groundcheck', benchmark, JSON.parse(measured.stdout).details.configurations);
  return measured;
}

export function spin(benchmark: Benchmark): Measurement & { order: string } {
  writeFileSync(join(scratch, 'model.pml'), promela(benchmark.model));
  run('spin', ['-a', 'model.pml'], { cwd: scratch });
  // Go on after a deadlock, as groundcheck does, and start with a hash table that never has to grow.
  const flags = ['-c0', '-n', `-w${Math.ceil(Math.log2(benchmark.configurations))}`];
  const measured = ORDERS.map((order) => {
    const defines = ['-DSAFETY', '-DNOREDUCE', '-DMEMLIM=16000', ...(order === 'bfs' ? ['-DBFS'] : [])];
    run('gcc', ['-O2', '-w', ...defines, '-o', 'pan', 'pan.c'], { cwd: scratch });
    // SPIN clears its whole stack at the start, so an untimed run finds the least that will do.
    const roomy = `-m${2 * benchmark.configurations}`;
    const depth = order === 'dfs' && /depth reached (\d+)/.exec(measureOnce('./pan', [...flags, roomy]).stdout)?.[1];
    const result = measure('./pan', [...flags, `-m${Number(depth) + 10_000}`]);
    agree(`SPIN (${order})`, benchmark, /([\d.e+]+) states, stored/.exec(result.stdout)?.[1]);
    return { ...result, order };
  });
  return fastest(measured);
}

export function stateright(benchmark: Benchmark): Measurement {
  const build = ['bench', '--locked', '--no-run', '-p', 'groundcheck-stateright', '--message-format=json'];
  const program =
    /"executable":(".+?")/.exec(output('cargo', build) ?? '')?.[1] ?? stop('stateright could not be built.');
  const measured = measure(JSON.parse(program), [benchmark.family, String(benchmark.size)]);
  agree('stateright', benchmark, measured.stdout);
  return measured;
}
