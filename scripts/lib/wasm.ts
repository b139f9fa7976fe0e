// Builds the WebAssembly: the package's module, the component, and the command for Node and for WASI.

import { createHash } from 'node:crypto';
import { copyFileSync, existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { generatedFolder, packageFolder, targetFolder } from './paths.ts';
import { root, run, runPackage, say, stop } from './shell.ts';
import { ensureBinaryen, ensureWasmBindgen, WASM_TARGET } from './tools.ts';

/** The crates that are built for wasm, as arguments of cargo. */
export const WASM_HOSTS: string[] = ['js', 'component', 'node', 'wasi'].flatMap((host) => [
  '-p',
  `groundcheck-${host}`,
]);

const PROFILE = 'wasm';
const built: string = join(targetFolder, WASM_TARGET, PROFILE);
const scratch: string = join(targetFolder, 'wasm-opt');

// What rustc emits for this target, which wasm-opt has to be told to accept.
const FEATURES: string[] = [
  'bulk-memory',
  'nontrapping-float-to-int',
  'sign-ext',
  'mutable-globals',
  'multivalue',
  'reference-types',
  'simd',
];

// Searching text for a quote or a line end is several times as fast with it.
const SIMD = '-Ctarget-feature=+simd128';

// By default a function with one caller is merged into it. That undoes the split of the hot loops from
// their callers, and makes the search up to twice as slow in V8.
const NO_INLINING = '--one-caller-inline-max-function-size=20';

/** In one run, so that the core is compiled once and the four are linked side by side. */
export function compileWasm(): void {
  say('Compiling the WebAssembly');
  // Panic messages name source files, and should not tell where this machine keeps them.
  const remap = [process.env.CARGO_HOME || join(homedir(), '.cargo'), root].map(
    (folder) => `--remap-path-prefix=${folder}=`,
  );
  const flags = `target.${WASM_TARGET}.rustflags=${JSON.stringify([...remap, SIMD])}`;
  run('cargo', ['build', '--locked', '--profile', PROFILE, '--target', WASM_TARGET, '--config', flags, ...WASM_HOSTS]);
}

const compiled = (host: string): string => join(built, `groundcheck_${host}.wasm`);

/** Does `work` unless it was done for this very input and this script, and its results are still there. */
function unlessFresh(name: string, input: string, results: string[], work: () => void): void {
  const stamp = join(scratch, `${name}.sha256`);
  const digest = createHash('sha256')
    .update(readFileSync(input))
    .update(readFileSync(new URL(import.meta.url)))
    .digest('hex');
  if ([stamp, ...results].every(existsSync) && readFileSync(stamp, 'utf8') === digest) return;
  mkdirSync(scratch, { recursive: true });
  work();
  writeFileSync(stamp, digest);
}

function binaryen(tool: Parameters<typeof ensureBinaryen>[0], input: string, result: string, flags: string[]): void {
  const [program, ...prefix] = ensureBinaryen(tool);
  const features = FEATURES.map((feature) => `--enable-${feature}`);
  run(program, [...prefix, ...flags, ...features, input, '-o', result], { stdio: ['ignore', 'ignore', 2] });
}

/** In the order of their names like functions stand together, which makes the gzipped file 6% smaller. */
function optimise(input: string, result: string): void {
  binaryen('wasm-opt', input, result, ['-Os', NO_INLINING, '--reorder-functions-by-name', '--strip-debug']);
}

/** Writes the package's module with only the exports that match, and the code that they reach. */
export function writePartOfModule(wanted: RegExp, result: string): void {
  const [whole, graph] = [join(packageFolder, 'groundcheck.wasm'), join(scratch, 'roots.json')];
  const kept = WebAssembly.Module.exports(new WebAssembly.Module(readFileSync(whole))).filter(({ name }) =>
    wanted.test(name),
  );
  writeFileSync(graph, JSON.stringify(kept.map(({ name }) => ({ name, export: name, root: true }))));
  binaryen('wasm-metadce', whole, result, ['--graph-file', graph]);
}

/** Writes a host's module into the package, and its glue among the generated sources. */
export function buildModule(host: 'js' | 'node', file: string, bindings: string): void {
  say(`Building ${file}`);
  ensureWasmBindgen();
  const [optimised, glue] = [join(scratch, `${host}.wasm`), join(scratch, `${host}.js`)];
  unlessFresh(host, compiled(host), [optimised, glue], () => {
    run('wasm-bindgen', ['--target', 'no-modules', '--out-dir', scratch, '--out-name', host, compiled(host)]);
    optimise(join(scratch, `${host}_bg.wasm`), optimised);
  });
  copyFileSync(optimised, join(packageFolder, file));
  writeBindingsFactory(bindings, readFileSync(glue, 'utf8'), readFileSync(join(scratch, `${host}.d.ts`), 'utf8'));
}

/** wasm-bindgen's glue serves one instance for good. Wrapped in a function, it can serve a new one after a trap. */
function writeBindingsFactory(name: string, glue: string, types: string): void {
  if (!glue.startsWith('let wasm_bindgen =')) stop("wasm-bindgen's glue no longer has the shape that the build wraps.");
  // Shadowing `document` keeps the glue from looking for a script tag, which it would use only to find the wasm.
  // Its mere mention of the other two makes Node load its whole HTTP client, which takes longer than most checks.
  writeFileSync(
    join(generatedFolder, `${name}.js`),
    `export function createBindings(document, Request, Response) {\n${glue}\nreturn wasm_bindgen;\n}\n`,
  );
  const factory = 'export function createBindings(): typeof wasm_bindgen;\nexport {};\n';
  writeFileSync(join(generatedFolder, `${name}.d.ts`), `${types}\n${factory}`);
}

export function buildComponent(host: 'component' | 'wasi', file: string): void {
  say(`Building ${file}`);
  const [optimised, component] = [join(scratch, `${host}-core.wasm`), join(scratch, `${host}.wasm`)];
  // wasm-opt cannot read a component, so the core module is optimised first and wrapped afterwards.
  unlessFresh(host, compiled(host), [component], () => {
    optimise(compiled(host), optimised);
    runPackage('@bytecodealliance/jco/dist/jco.js', ['new', optimised, '-o', component]);
  });
  copyFileSync(component, join(packageFolder, file));
}
