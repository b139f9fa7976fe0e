// `npm run build`: the native command, the npm package with its programs and components, the extension and the page.

import { mkdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { buildPackage } from './lib/package.ts';
import { buildPage } from './lib/page.ts';
import { generatedFolder, packageFolder } from './lib/paths.ts';
import { buildExtension, buildPrograms } from './lib/programs.ts';
import { say, start } from './lib/shell.ts';
import { ensureRust } from './lib/tools.ts';
import { buildComponent, buildModule, compileWasm } from './lib/wasm.ts';

ensureRust();
say('Compiling the command');
// Linking takes one core for minutes, so this goes on beside the WebAssembly.
const command = start('cargo', ['build', '--locked', '--release']);
compileWasm();
for (const folder of [generatedFolder, packageFolder]) rmSync(folder, { recursive: true, force: true });
for (const folder of [generatedFolder, join(packageFolder, 'schemas')]) mkdirSync(folder, { recursive: true });
buildModule('js', 'groundcheck.wasm', 'bindings');
buildModule('node', 'command.wasm', 'command');
buildComponent('component', 'groundcheck.component.wasm');
buildComponent('wasi', 'groundcheck.wasi.wasm');
await command;
await buildPackage();
await buildPrograms();
await buildExtension();
await buildPage();
say('Built target/release/groundcheck, pkg/dist, www/dist and target/groundcheck.vsix');
