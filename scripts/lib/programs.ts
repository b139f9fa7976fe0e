// Bundles the package's programs, and the VS Code extension around its language server.

import { cpSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { type BuildOptions, build } from 'esbuild';
import { BUNDLE } from './bundle.ts';
import { extensionFile, packageFolder, targetFolder } from './paths.ts';
import { at, runPackage, say } from './shell.ts';

const readJson = (path: string): Record<string, unknown> => JSON.parse(readFileSync(at(path), 'utf8'));
const { version } = readJson('package.json');
const FOR_NODE: BuildOptions = { ...BUNDLE, platform: 'node', define: { VERSION: JSON.stringify(version) } };

const SHEBANG = '#!/usr/bin/env node';
// The servers' libraries are CommonJS, and ask for Node's modules by `require`.
const REQUIRE =
  "import { createRequire as makeRequire } from 'node:module'; const require = makeRequire(import.meta.url);";

export async function buildPrograms(): Promise<void> {
  say("Building the package's programs");
  // As CommonJS, Node starts it sooner, and an agent waits for the hook on every call.
  await build({
    ...FOR_NODE,
    format: 'cjs',
    entryPoints: ['pkg/src/command/main.ts'],
    outfile: join(packageFolder, 'groundcheck.cjs'),
    define: { 'import.meta.url': 'ownUrl' },
    banner: { js: `${SHEBANG}\n'use strict'; const ownUrl = require('node:url').pathToFileURL(__filename);` },
  });
  await build({ ...FOR_NODE, entryPoints: ['pkg/src/command/attempt.ts'], outdir: packageFolder });
  const servers = { 'groundcheck-mcp': 'pkg/src/mcp/main.ts', 'groundcheck-lsp': 'pkg/src/lsp/main.ts' };
  await build({
    ...FOR_NODE,
    entryPoints: servers,
    outdir: packageFolder,
    minify: true,
    banner: { js: `${SHEBANG}\n${REQUIRE}` },
  });
}

export async function buildExtension(): Promise<void> {
  say('Building the VS Code extension');
  const folder = join(targetFolder, 'extension');
  rmSync(folder, { recursive: true, force: true });
  await build({
    ...FOR_NODE,
    format: 'cjs',
    entryPoints: ['hosts/editor/extension.ts'],
    outfile: join(folder, 'extension.cjs'),
    external: ['vscode'],
    minify: true,
  });
  cpSync(join(packageFolder, 'groundcheck-lsp.js'), join(folder, 'server.mjs'));
  for (const name of [
    'groundcheck.wasi.wasm',
    'schemas/baseline.json',
    'schemas/model.json',
    'schemas/record.json',
    'schemas/settings.json',
  ])
    cpSync(join(packageFolder, name), join(folder, name));
  cpSync(at('LICENSE'), join(folder, 'LICENSE'));
  writeFileSync(
    join(folder, 'package.json'),
    JSON.stringify({ ...readJson('hosts/editor/manifest.json'), version }, null, 2),
  );
  const flags = ['--no-dependencies', '--allow-missing-repository', '--out', extensionFile];
  runPackage('@vscode/vsce/vsce', ['package', ...flags], { cwd: folder, stdio: ['ignore', 'ignore', 2] });
}
