import type { BuildOptions } from 'esbuild';
import { at } from './shell.ts';

/** What all bundles have in common. */
export const BUNDLE: BuildOptions = {
  bundle: true,
  format: 'esm',
  target: 'es2022',
  logLevel: 'warning',
  absWorkingDir: at(),
};
