// Other projects' fixtures, from the folder that GROUNDCHECK_CONFORMANCE_DATA names.

import { readFileSync } from 'node:fs';
import { resolve } from 'node:path';

const data = process.env.GROUNDCHECK_CONFORMANCE_DATA;

export const skip = !data && 'GROUNDCHECK_CONFORMANCE_DATA is not set';
export const fixturePath = (...path) => resolve(data, ...path);
export const fixture = (...path) => readFileSync(fixturePath(...path), 'utf8');
