// The outline of source files against tree-sitter's tree, on real files of each language, and its speed. The first run
// fetches the repositories, which takes some gigabytes. `outline/rules.ts` tells which names count neither way.
//
// `--held-out` draws from the repositories that no rule was tuned on. `--show` lists what is missed and invented.

import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { stop } from '../scripts/lib/shell.ts';
import { scratch } from './measure.ts';
import { compare } from './outline/compare.ts';
import { LANGUAGES } from './outline/languages.ts';
import { registry } from './outline/product.ts';
import { draw, type SampledFile, treesOf } from './outline/sample.ts';

const SAMPLE_SIZE = 250;
const LEAST_FILES = 50;
/** With less to read, the start of the process would be most of the time. */
const BYTES_TO_TIME = 20e6;
const TIMED_ROUNDS = 5;
const root: string = join(scratch, 'outline');

const percent = (part: number, whole: number): string => `${((100 * part) / whole).toFixed(2)}%`;
const nameOf = (file: SampledFile, index: number): string => `${index}-${basename(file.path)}`;

function writeFiles(files: SampledFile[]): void {
  rmSync(root, { recursive: true, force: true });
  mkdirSync(root, { recursive: true });
  for (const [index, file] of files.entries()) writeFileSync(join(root, nameOf(file, index)), file.text);
}

function accuracy(files: SampledFile[]): string {
  writeFiles(files);
  const outlines = new Map(registry(root, 'definitions').map((outline) => [outline.path, outline]));
  const total = { expected: 0, missed: 0, invented: 0, neutral: 0, clean: 0 };
  for (const [index, file] of files.entries()) {
    const outline = outlines.get(nameOf(file, index));
    const { missed, invented, neutral } = compare(file.expected, outline?.definitions ?? []);
    total.expected += file.expected.definitions.length;
    total.missed += missed.length;
    total.invented += invented.length;
    total.neutral += neutral;
    if (outline?.readCleanly) total.clean += 1;
    if (!process.argv.includes('--show')) continue;
    for (const { name, line } of missed) console.log(`missed: ${file.repository}/${file.path}:${line} ${name}`);
    for (const { name, line } of invented) console.log(`invented: ${file.repository}/${file.path}:${line} ${name}`);
  }
  const found = total.expected - total.missed;
  return (
    `${percent(found, total.expected)} of ${total.expected} definitions found, ` +
    `${percent(total.invented, found + total.invented)} invented, ${total.neutral} neutral; ` +
    `${percent(total.clean, files.length)} of the files read cleanly`
  );
}

/** Of the whole command, which also lists and reads the files and prints their exports. Outlining alone is faster. */
function speed(files: SampledFile[]): string {
  const bytes = files.reduce((sum, file) => sum + Buffer.byteLength(file.text), 0);
  const copies = Math.ceil(BYTES_TO_TIME / bytes);
  // Outlines are cached by content, so each copy ends in another number of blank lines.
  const copyOf = (_: unknown, copy: number): SampledFile[] =>
    files.map((file) => ({ ...file, text: file.text + '\n'.repeat(copy) }));
  writeFiles(Array.from({ length: copies }, copyOf).flat());
  const seconds = Array.from({ length: TIMED_ROUNDS }, () => {
    const start = performance.now();
    registry(root, 'exportedSymbols');
    return (performance.now() - start) / 1000;
  });
  return `${((copies * bytes) / 1e6 / Math.min(...seconds)).toFixed(0)} MB/s`;
}

const trees = treesOf(process.argv.includes('--held-out') ? 'held-out' : 'tuning');
for (const language of LANGUAGES) {
  const { files, leftOut } = await draw(trees, language, SAMPLE_SIZE);
  if (files.length < LEAST_FILES) stop(`There are only ${files.length} files in ${language.name}.`);
  const repositories = new Set(files.map((file) => file.repository)).size;
  console.log(`${language.name}: ${files.length} files of ${repositories} repositories`);
  console.log(`  ${leftOut} more left out, since tree-sitter finds errors in them`);
  console.log(`  ${accuracy(files)}; ${speed(files)}`);
}
rmSync(root, { recursive: true });
