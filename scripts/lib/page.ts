// Builds the playground.

import { copyFileSync, readdirSync, readFileSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { build } from 'esbuild';
import { BUNDLE } from './bundle.ts';
import { packageFolder, pageFolder } from './paths.ts';
import { at, say } from './shell.ts';

import { writePartOfModule } from './wasm.ts';

/** The page opens on a machine, and loads the other checkers only when they are needed. */
const FOR_MACHINES =
  /^(memory$|__|check_|startModelCheck|convertModel|detect|outline|formatReport|maxInputBytes|unreadable)/;

function exampleFiles(): Record<string, string> {
  const paths = readdirSync(at('examples'), { recursive: true, encoding: 'utf8' }).filter((path) =>
    statSync(at('examples', path)).isFile(),
  );
  return Object.fromEntries(
    paths.sort().map((path) => [path.replaceAll('\\', '/'), readFileSync(at('examples', path), 'utf8')]),
  );
}

export async function buildPage(): Promise<void> {
  say('Building the page');
  rmSync(pageFolder, { recursive: true, force: true });
  const entryPoints = ['main.ts', 'worker.ts', 'style.css'].map((file) => at('www', 'src', file));
  await build({
    ...BUNDLE,
    entryPoints,
    outdir: pageFolder,
    minify: true,
    define: { EXAMPLE_FILES: JSON.stringify(exampleFiles()) },
  });
  for (const name of ['index.html', 'icon.svg']) copyFileSync(at('www', name), join(pageFolder, name));
  copyFileSync(join(packageFolder, 'groundcheck.wasm'), join(pageFolder, 'groundcheck.wasm'));
  writePartOfModule(FOR_MACHINES, join(pageFolder, 'machines.wasm'));
}
