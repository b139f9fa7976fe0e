// `npm run fuzz -- [SECONDS] [TARGET...]`: runs each target for five minutes, or as long as it is told.

import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { targetFolder } from '../scripts/lib/paths.ts';
import { at, attempt, say, stop } from '../scripts/lib/shell.ts';
import { ensureCargoFuzz, ensureRust } from '../scripts/lib/tools.ts';
import { SEEDS } from './seeds.ts';

const words = process.argv.slice(2);
const seconds = words.find(Number) ?? '300';
const named = words.filter((word) => word !== seconds);
const folder = join(targetFolder, 'fuzz');

function survives(target: string): boolean {
  const seeds = SEEDS[target] ?? stop(`There is no target ${target}. There are: ${Object.keys(SEEDS).join(', ')}.`);
  const corpus = join(folder, 'corpus', target);
  mkdirSync(corpus, { recursive: true });
  for (const [index, seed] of seeds.entries()) writeFileSync(join(corpus, `seed-${index}`), seed);
  say(`Fuzzing ${target} for ${seconds} s`);
  // The core has no `unsafe`, so a sanitizer would find nothing, and it would need a nightly compiler.
  const build = ['--fuzz-dir', at('fuzz/.libfuzzer'), '--target-dir', folder, '--sanitizer', 'none'];
  const limits = [`-max_total_time=${seconds}`, '-max_len=16384', '-timeout=10', '-rss_limit_mb=2048'];
  const files = [`-dict=${at('fuzz/awkward.dict')}`, `-artifact_prefix=${join(folder, target)}-`];
  const run = ['fuzz', corpus, '--', ...limits, ...files];
  return attempt('cargo', ['fuzz', 'run', ...build, '--codegen-units', '16', ...run], {
    env: { ...process.env, FUZZ_TARGET: target },
  });
}

ensureRust();
ensureCargoFuzz();
const failed = (named.length > 0 ? named : Object.keys(SEEDS)).filter((target) => !survives(target));
if (failed.length > 0) stop(`The fuzzer found a fault in: ${failed.join(', ')}. The inputs are in ${folder}.`);
