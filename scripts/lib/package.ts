// Builds the npm package's library, as an ES module and as CommonJS, each with its types.

import { cpSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { type BuildOptions, build } from 'esbuild';
import { BUNDLE } from './bundle.ts';
import { packageFolder } from './paths.ts';
import { runPackage, say } from './shell.ts';
import { buildTypes } from './types.ts';

const LIBRARY: BuildOptions = { ...BUNDLE, entryPoints: ['pkg/src/index.ts'], platform: 'neutral' };

export async function buildPackage(): Promise<void> {
  say('Building the npm package');
  await buildTypes();
  await build({ ...LIBRARY, outfile: join(packageFolder, 'index.js') });
  await build({
    ...LIBRARY,
    // Only for Node does esbuild list the names in a form that `import` can see.
    platform: 'node',
    format: 'cjs',
    outfile: join(packageFolder, 'index.cjs'),
    define: { 'import.meta.url': 'undefined' },
  });
  runPackage('typescript/bin/tsc', ['-p', 'pkg']);
  // TypeScript tells the kind of a module by the nearest package.json, so the same types are there twice.
  cpSync(join(packageFolder, 'types'), join(packageFolder, 'types-cjs'), { recursive: true });
  writeFileSync(join(packageFolder, 'types-cjs', 'package.json'), '{ "type": "commonjs" }\n');
}
