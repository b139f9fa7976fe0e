// Builds the playground.

import { copyFileSync, readdirSync, readFileSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { build } from 'esbuild';
import { BUNDLE } from './bundle.ts';
import { pageFolder } from './paths.ts';
import { at, say } from './shell.ts';

function exampleFiles(): Record<string, string> {
  const paths = readdirSync(at('examples'), { recursive: true, encoding: 'utf8' }).filter((path) =>
    statSync(at('examples', path)).isFile(),
  );
  return Object.fromEntries(
    paths.sort().map((path) => [path.replaceAll('\\', '/'), readFileSync(at('examples', path), 'utf8')]),
  );
}

/** The arguments are paths of modules. The page opens on a machine, so it loads `machines` first if there is one. */
export async function buildPage(library: string, machines?: string): Promise<void> {
  say('Building the page');
  rmSync(pageFolder, { recursive: true, force: true });
  const entryPoints = ['main.ts', 'worker.ts', 'style.css'].map((file) => at('www', 'src', file));
  await build({
    ...BUNDLE,
    entryPoints,
    outdir: pageFolder,
    minify: true,
    // From its source, so that the page need not wait for the package's types.
    alias: { groundcheck: './pkg/src/index.ts' },
    define: { EXAMPLE_FILES: JSON.stringify(exampleFiles()), HAS_MACHINES_MODULE: String(machines !== undefined) },
  });
  for (const name of ['index.html', 'icon.svg']) copyFileSync(at('www', name), join(pageFolder, name));
  copyFileSync(library, join(pageFolder, 'groundcheck.wasm'));
  if (machines) copyFileSync(machines, join(pageFolder, 'machines.wasm'));
}
