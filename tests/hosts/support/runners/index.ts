// The real test runners that the reader of test output is held against.

import { COMPILED_RUNNERS } from './compiled.ts';
import { JAVASCRIPT_RUNNERS } from './javascript.ts';
import type { Runner } from './project.ts';
import { SCRIPTED_RUNNERS } from './scripted.ts';

export const RUNNERS: Runner[] = [...SCRIPTED_RUNNERS, ...JAVASCRIPT_RUNNERS, ...COMPILED_RUNNERS];
