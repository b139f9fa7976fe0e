// Finds the tools that building and testing need, and installs those that are missing.
// What it installs goes to one cache folder outside the checkout, apart from the system's own packages.

import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { at, attempt, executable, onPath, output, prependPath, run, say, stop } from './shell.ts';

export const WASM_TARGET = 'wasm32-unknown-unknown';

// The newest versions for which conda-forge has both the compiler and the wasm standard library.
const CONDA_RUST = '1.96.0';
const CONDA_BINARYEN = '121';
const CONDA_ACTIONLINT = '1.7.12';
const CONDA_SHELLCHECK = '0.11.0';
const NPM_BINARYEN = '132.0.0';
const PYTHON_PACKAGES: string[] = ['wasmtime==51.0.0', 'pytest==8.4.2', 'pre-commit==4.3.0'];

const cache: string = resolve(
  process.env.GROUNDCHECK_TOOLS || join(process.env.XDG_CACHE_HOME || join(homedir(), '.cache'), 'groundcheck'),
);

const marker = (folder: string): string => join(folder, '.installed');

/** The folder of a tool, installed first if need be. An install that was cut short is done again. */
export function cached(name: string, what: string, install: (folder: string) => void): string {
  const folder = join(cache, name);
  if (!existsSync(marker(folder))) {
    say(`Installing ${what} into ${folder}`);
    rmSync(folder, { recursive: true, force: true });
    mkdirSync(cache, { recursive: true });
    install(folder);
    writeFileSync(marker(folder), '');
  }
  return folder;
}

export function conda(): string | undefined {
  return process.platform === 'win32' ? undefined : ['micromamba', 'mamba', 'conda'].find(onPath);
}

export function condaInstall(folder: string, packages: string[]): void {
  run(conda() ?? 'micromamba', [
    'create',
    '-y',
    '-q',
    '-p',
    folder,
    '--override-channels',
    '-c',
    'conda-forge',
    ...packages,
  ]);
}

export function npmInstall(folder: string, packages: string[]): void {
  const args = ['install', '--prefix', folder, '--no-audit', '--no-fund', ...packages];
  const npm = process.env.npm_execpath;
  run(npm ? process.execPath : 'npm', npm ? [npm, ...args] : args);
}

/** Unoptimised, a tool compiles in a third of the time and is still quick enough. */
export function cargoInstall(folder: string, words: string[]): void {
  const env = { ...process.env, CARGO_PROFILE_DEV_DEBUG: '0' };
  const args = ['install', ...words, '--debug', '--root', folder];
  if (attempt('cargo', args, { env, cwd: cache })) return;
  // The newest dependencies may need a newer compiler. The tool's own come second, since a mirror may lack one.
  say('Trying again with the dependencies that the tool was released with');
  run('cargo', [...args, '--locked'], { env, cwd: cache });
}

function canBuildWasm(): boolean {
  const library = output('rustc', ['--print', 'target-libdir', '--target', WASM_TARGET]);
  return library !== undefined && existsSync(library);
}

/** Puts a Rust toolchain that can build for wasm on the PATH. */
export function ensureRust(): void {
  if (canBuildWasm()) return;
  const name = `rust-${CONDA_RUST}`;
  if (!existsSync(marker(join(cache, name)))) {
    if (onPath('rustup')) {
      say(`Adding Rust's ${WASM_TARGET} target with rustup`);
      if (attempt('rustup', ['target', 'add', WASM_TARGET]) && canBuildWasm()) return;
      say('rustup could not add it, so a toolchain that has it is taken from conda-forge');
    }
    if (!conda()) {
      stop(
        `Rust with the ${WASM_TARGET} target is needed. Install rustup (https://rustup.rs) or micromamba, and run this again.`,
      );
    }
  }
  const packages = [`rust=${CONDA_RUST}`, `rust-std-${WASM_TARGET}=${CONDA_RUST}`];
  prependPath(
    join(
      cached(name, `Rust ${CONDA_RUST} with the wasm target`, (folder) => condaInstall(folder, packages)),
      'bin',
    ),
  );
}

/** Puts wasm-bindgen's test runner on the PATH, in the version that the crate is locked to. */
export function ensureWasmTestRunner(): void {
  const version = /name = "wasm-bindgen"\r?\nversion = "(.+)"/.exec(readFileSync(at('Cargo.lock'), 'utf8'))?.[1];
  if (!version) stop('Cargo.lock does not name a version of wasm-bindgen.');
  if (output('wasm-bindgen', ['--version']) === `wasm-bindgen ${version}`) return;
  const folder = cached(
    `wasm-bindgen-${version}`,
    `wasm-bindgen's test runner ${version} (compiled once, in a minute or two)`,
    (into) => cargoInstall(into, ['wasm-bindgen-cli', '--version', version, '--no-default-features']),
  );
  prependPath(join(folder, 'bin'));
}

export function ensureCargoFuzz(): void {
  if (onPath('cargo-fuzz')) return;
  const folder = cached('cargo-fuzz', 'cargo-fuzz', (into) => cargoInstall(into, ['cargo-fuzz']));
  prependPath(join(folder, 'bin'));
}

/** The command that runs wasm-opt. A native one is preferred: npm's is ten times slower. */
export function ensureWasmOpt(): [string, ...string[]] {
  if (conda()) {
    const folder = cached(`binaryen-${CONDA_BINARYEN}`, 'wasm-opt', (into) =>
      condaInstall(into, [`binaryen=${CONDA_BINARYEN}`]),
    );
    return [join(folder, 'bin', 'wasm-opt')];
  }
  const folder = cached(`binaryen-npm-${NPM_BINARYEN}`, 'wasm-opt', (into) =>
    npmInstall(into, [`binaryen@${NPM_BINARYEN}`]),
  );
  return [process.execPath, join(folder, 'node_modules', 'binaryen', 'bin', 'wasm-opt')];
}

/** Installs Debian packages where that is possible, and else says what is needed. */
export function systemInstall(packages: string[], otherwise: string): void {
  const asRoot = process.getuid?.() === 0 ? ['env'] : onPath('sudo') && ['sudo', 'env'];
  if (!onPath('apt-get') || !asRoot) stop(otherwise);
  say(`Installing ${packages.join(', ')} with apt-get`);
  const [program = 'env', ...prefix] = [...asRoot, 'DEBIAN_FRONTEND=noninteractive', 'apt-get', '-qq'];
  const withTerminal = { stdio: ['inherit', 2, 2] as ['inherit', number, number] };
  attempt(program, [...prefix, 'update'], withTerminal);
  if (!attempt(program, [...prefix, 'install', '-y', '--no-install-recommends', ...packages], withTerminal))
    stop(otherwise);
}

/** Sets CHROMIUM and CHROMEDRIVER, unless they are set already. */
export function ensureChromium(): void {
  const find = (): (string | undefined)[] => [
    process.env.CHROMIUM || ['chromium', 'chromium-browser', 'google-chrome'].map(onPath).find(Boolean),
    process.env.CHROMEDRIVER || onPath('chromedriver'),
  ];
  if (!find().every(Boolean)) {
    const otherwise =
      'The tests need Chromium and its driver. Install them, or name them in CHROMIUM and CHROMEDRIVER.';
    systemInstall(['chromium', 'chromium-driver'], otherwise);
  }
  [process.env.CHROMIUM, process.env.CHROMEDRIVER] = find();
}

/** Sets TEST_PYTHON to an interpreter that can import wasmtime, pytest and pre-commit. */
export function ensurePython(): void {
  const python = (folder: string): string =>
    join(folder, process.platform === 'win32' ? 'Scripts' : 'bin', executable('python'));
  const name = `python-${PYTHON_PACKAGES.join('-').replaceAll('==', '-')}`;
  const folder = cached(name, 'Wasmtime, pytest and pre-commit', (into) => {
    if (!attempt('python3', ['-m', 'venv', into])) {
      systemInstall(['python3', 'python3-venv'], 'The tests need Python 3 with its venv module.');
      run('python3', ['-m', 'venv', '--clear', into]);
    }
    run(python(into), ['-m', 'pip', 'install', '--quiet', '--disable-pip-version-check', ...PYTHON_PACKAGES]);
  });
  process.env.TEST_PYTHON = python(folder);
}

/** For the tests of the Promela export, and for the benchmark. */
export function ensureSpin(): void {
  if (!onPath('spin')) systemInstall(['spin'], 'SPIN (https://spinroot.com) is needed.');
}

/** Puts Go on the PATH, for the tests that read what `go test` prints. */
export function ensureGo(): void {
  if (onPath('go')) return;
  if (conda())
    prependPath(
      join(
        cached('go', 'Go', (into) => condaInstall(into, ['go-nocgo'])),
        'bin',
      ),
    );
  else systemInstall(['golang-go'], 'The tests need Go.');
}

/** Puts actionlint and ShellCheck on the PATH, for the tests of the workflows and of the action. */
export function ensureWorkflowLinters(): void {
  if (!conda()) {
    say('Without micromamba, the tests with actionlint and ShellCheck run only if those are installed');
    return;
  }
  const packages = [`actionlint=${CONDA_ACTIONLINT}`, `shellcheck=${CONDA_SHELLCHECK}`];
  const folder = cached(`actionlint-${CONDA_ACTIONLINT}-${CONDA_SHELLCHECK}`, 'actionlint and ShellCheck', (into) =>
    condaInstall(into, packages),
  );
  prependPath(join(folder, 'bin'));
}
