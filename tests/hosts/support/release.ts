// A copy of this repository as GitHub gives it to an action, and a release of it on a local server.

import { execFileSync } from 'node:child_process';
import { chmodSync, cpSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { nativeCommand } from '../../../scripts/lib/paths.ts';
import { at } from '../../../scripts/lib/shell.ts';
import { serve } from '../../../scripts/lib/static-server.ts';
import { folderWith } from './folder.ts';

export const TAG = `v${JSON.parse(readFileSync(at('package.json'), 'utf8')).version}`;
export const REPOSITORY = 'OWNER/groundcheck';
export const RUNNER = { RUNNER_OS: 'Linux', RUNNER_ARCH: 'X64' };

const FOR_RELEASE = ['Cargo.toml', 'Cargo.lock', 'LICENSE', 'package.json', 'examples', 'hosts/cli', 'scripts', 'src'];

export function copyOfRepository(paths = FOR_RELEASE) {
  const folder = folderWith({});
  for (const path of paths) cpSync(at(path), join(folder, path), { recursive: true });
  return folder;
}

/** The path of a new shell script with this name, which is alone in its folder. */
export function program(name, script) {
  const path = join(folderWith({ [name]: `#!/bin/sh\n${script}\n` }), name);
  chmodSync(path, 0o755);
  return path;
}

/** It runs the command that was built for the tests, which would take seconds to compress. */
export const binary = program('groundcheck', `exec '${nativeCommand}' "$@"`);

export function releaseStep(checkout, ...args) {
  const options = { env: { ...process.env, ...RUNNER }, encoding: 'utf8', stdio: 'pipe' };
  return execFileSync(join(checkout, 'scripts/release.sh'), args, options);
}

/** Packs a release, and serves it where GitHub would until the test ends. */
export async function released(t) {
  const checkout = copyOfRepository();
  releaseStep(checkout, 'binary', binary);
  releaseStep(checkout, 'checksums');
  const assets = join(checkout, 'target/assets');
  const { server, url } = await serve(assets, 0, `/${REPOSITORY}/releases/download/${TAG}/`);
  t.after(() => server.close());
  return { assets, url, origin: new URL(url).origin };
}
