// Builds the WebAssembly: the package's module, the page's first module, the component and the command.

import { createHash } from 'node:crypto';
import { copyFileSync, existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { generatedFolder, targetFolder } from './paths.ts';
import { executable, root, run, runPackage, say, start, stop } from './shell.ts';
import { ensureWasmOpt, WASM_TARGET } from './tools.ts';

/** Each module's crate in `hosts/`, and any further arguments for cargo. */
const MODULES = {
  library: ['js'],
  machines: ['js', '--no-default-features', '--features', 'fsm'],
  component: ['component'],
  command: ['wasi'],
} as const;

type Module = keyof typeof MODULES;

/** The modules that the package ships. They are compiled in one run, so that the core is compiled once. */
export const SHIPPED_MODULES: Module[] = ['library', 'component', 'command'];

/** The profiles in `Cargo.toml` that are for WebAssembly. */
type Profile = 'wasm' | 'first-load' | 'playground';

const scratch: string = join(targetFolder, 'wasm-modules');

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

/** The command's imports from Node, for a WASI host, which never calls them. */
const WITHOUT_NODE = `(module
  (func (export "call") (param i32 i32 i32 i32) (result i32) unreachable)
  (func (export "take") (param i32) unreachable))`;

/** The arguments that make cargo choose these modules' crates. */
export function cratesOf(modules: Module[]): string[] {
  return modules.flatMap((module) => {
    const [host, ...more] = MODULES[module];
    return ['-p', `groundcheck-${host}`, ...more];
  });
}

/** Arguments for cargo. Runs with the same modules share their compiled core. */
export function cargoArguments(profile: Profile, modules: Module[]): string[] {
  // Panic messages name source files, and should not tell where this machine keeps them.
  const remap = [process.env.CARGO_HOME || join(homedir(), '.cargo'), root].map(
    (folder) => `--remap-path-prefix=${folder}=`,
  );
  // It is no cargo feature, since those can only add.
  const leanest = profile === 'first-load' ? ['--cfg=first_load'] : [];
  const flags = `target.${WASM_TARGET}.rustflags=${JSON.stringify([...remap, SIMD, ...leanest])}`;
  return ['--locked', '--profile', profile, '--target', WASM_TARGET, '--config', flags, ...cratesOf(modules)];
}

const compiled = (module: Module): string => join(scratch, `${module}.compiled.wasm`);

/** Modules that are compiled together get the same features of the core. */
export async function compile(profile: Profile, modules: Module[]): Promise<void> {
  say(`Compiling the WebAssembly: ${modules.join(', ')}`);
  await start('cargo', ['build', ...cargoArguments(profile, modules)]);
  mkdirSync(scratch, { recursive: true });
  // Two modules come from one crate, so the next run of cargo may write over this one.
  for (const module of modules)
    copyFileSync(join(targetFolder, WASM_TARGET, profile, `groundcheck_${MODULES[module][0]}.wasm`), compiled(module));
}

/** Has `make` write a file from `input`, unless it was made from this very input by this very script. */
function unlessFresh(input: string, result: string, make: () => void): string {
  const stamp = `${result}.sha256`;
  const digest = createHash('sha256')
    .update(readFileSync(input))
    .update(readFileSync(new URL(import.meta.url)))
    .digest('hex');
  if (![stamp, result].every(existsSync) || readFileSync(stamp, 'utf8') !== digest) {
    make();
    writeFileSync(stamp, digest);
  }
  return result;
}

/** Gives the path of a smaller module. With its functions in the order of their names, it also gzips 6% smaller. */
export function optimised(input: string): string {
  const result = input.replace(/\.wasm$/, '.optimised.wasm');
  return unlessFresh(input, result, () => {
    const [program, ...prefix] = ensureWasmOpt();
    const features = FEATURES.map((feature) => `--enable-${feature}`);
    const flags = ['-Os', NO_INLINING, '--reorder-functions-by-name', '--strip-debug'];
    run(program, [...prefix, ...flags, ...features, input, '-o', result], { stdio: ['ignore', 'ignore', 2] });
  });
}

/** Compiles the tool that writes a module's JavaScript glue. It must be done before `bound` is called. */
export function compileBindgen(): Promise<void> {
  say('Compiling wasm-bindgen');
  return start('cargo', ['build', '--locked', '--profile', 'tool', '-p', 'groundcheck-bindgen']);
}

/** Runs wasm-bindgen, and gives the path of the module that JavaScript can load. */
export function bound(module: 'library' | 'machines'): string {
  const folder = join(scratch, module);
  return unlessFresh(compiled(module), join(folder, 'glue_bg.wasm'), () =>
    run(join(targetFolder, 'tool', executable('groundcheck-bindgen')), [compiled(module), folder]),
  );
}

/**
 * Writes the glue of the library, which also fits the module for machines. wasm-bindgen's serves one instance for good.
 * Wrapped in a function, it can serve a new one after a trap.
 */
export function writeBindings(): void {
  const glue = readFileSync(join(scratch, 'library', 'glue.js'), 'utf8');
  if (!glue.startsWith('let wasm_bindgen =')) stop("wasm-bindgen's glue no longer has the shape that the build wraps.");
  mkdirSync(generatedFolder, { recursive: true });
  // Shadowing `document` keeps the glue from looking for a script tag, which it would use only to find the wasm.
  // Its mere mention of the other two makes Node load its whole HTTP client, which takes longer than most checks.
  writeFileSync(
    join(generatedFolder, 'bindings.js'),
    `export function createBindings(document, Request, Response) {\n${glue}\nreturn wasm_bindgen;\n}\n`,
  );
  const types = readFileSync(join(scratch, 'library', 'glue.d.ts'), 'utf8');
  const factory = 'export function createBindings(): typeof wasm_bindgen;\nexport {};\n';
  writeFileSync(join(generatedFolder, 'bindings.d.ts'), `${types}\n${factory}`);
}

/** Gives the path of the component. wasm-opt cannot read one, so the module is optimised first and wrapped afterwards. */
export function asComponent(module: 'component' | 'command'): string {
  const jco = (...args: string[]): void => runPackage('@bytecodealliance/jco/dist/jco.js', args);
  const core = optimised(compiled(module));
  const result = join(scratch, `${module}.component.wasm`);
  return unlessFresh(core, result, () => {
    const adapters: string[] = [];
    if (module === 'command') {
      const adapter = join(scratch, 'without-node');
      writeFileSync(`${adapter}.wat`, WITHOUT_NODE);
      jco('parse', `${adapter}.wat`, '-o', `${adapter}.wasm`);
      adapters.push('--adapt', `node=${adapter}.wasm`);
    }
    jco('new', core, '-o', result, ...adapters);
  });
}
