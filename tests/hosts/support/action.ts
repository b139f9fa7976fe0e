// Runs the steps of action.yml as GitHub's runner would. It knows only the expressions and actions that the file uses.

import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import { cpSync, existsSync, readFileSync } from 'node:fs';
import { delimiter, dirname, join, resolve } from 'node:path';
import { parse } from 'yaml';
import { at, root } from '../../../scripts/lib/shell.ts';
import { folderWith } from './folder.ts';
import { binary, program, REPOSITORY, RUNNER } from './release.ts';

export const ACTION = parse(readFileSync(at('action.yml'), 'utf8'));
export const MANUAL = readFileSync(at('docs/ci.md'), 'utf8');
export const WORKFLOWS_OF_MANUAL = [...MANUAL.matchAll(/^```yaml\n(name:.*?)^```/gms)].map(([, text]) => text);

/** It compiles nothing: it says how it was called, and puts the command under the folder that `--root` names. */
const cargo = program(
  'cargo',
  `echo "cargo $*"
  while [ "$1" != --root ]; do shift; done
  mkdir -p "$2/bin" && cp '${binary}' "$2/bin"`,
);

const lookUp = (path, context) => path.split('.').reduce((value, key) => value?.[key], context) ?? '';
const expanded = (text, context) => text.replace(/\$\{\{ (\S+) \}\}/g, (_, path) => lookUp(path, context));

function holds(condition, context) {
  return condition.split(' && ').every((part) => {
    const [, path, value] = /^(\S+) != '(.*)'$/.exec(part);
    return lookUp(path, context) !== value;
  });
}

/** Does what actions/cache does, with a folder for the cache, and gives the step's outputs. */
function useCache(step, context, cache) {
  const path = expanded(step.with.path, context);
  const entry = join(cache, expanded(step.with.key, context));
  if (step.uses.startsWith('actions/cache/save@')) {
    cpSync(path, entry, { recursive: true });
    return {};
  }
  assert.match(step.uses, /^actions\/cache\/restore@/);
  if (!existsSync(entry)) return {};
  cpSync(entry, path, { recursive: true });
  return { 'cache-hit': 'true' };
}

/** Not synchronous, since the server of the release runs in this process. */
export function bash(script, options) {
  return new Promise((done) => {
    execFile('bash', ['--noprofile', '--norc', '-eo', 'pipefail', '-c', script], options, (error, stdout, stderr) =>
      done({ status: error?.code ?? 0, log: stdout + stderr }),
    );
  });
}

/** The inputs that a workflow gives to the action, for an event with this `github` context. */
export function inputsIn(workflow, github = {}) {
  const step = parse(workflow).jobs.check.steps.find(({ uses }) => uses.startsWith(REPOSITORY));
  return Object.fromEntries(Object.entries(step.with).map(([name, text]) => [name, expanded(text, { github })]));
}

/** `origin` stands for GitHub's address, and `action` is the folder that has the action's own files. */
export async function runAction({ origin, workspace, inputs = {}, action = root, cache = folderWith({}), env = {} }) {
  const defaults = Object.fromEntries(Object.entries(ACTION.inputs).map(([name, input]) => [name, input.default]));
  const github = { server_url: origin, action_repository: REPOSITORY };
  const context = { github, inputs: { ...defaults, ...inputs }, steps: {} };
  const temporary = folderWith({});
  const path = [dirname(cargo), process.env.PATH];
  const result = { status: 0, log: '', summary: '' };

  for (const step of ACTION.runs.steps) {
    if (step.if && !holds(step.if, context)) continue;
    if (step.uses) {
      context.steps[step.id] = { outputs: useCache(step, context, cache) };
      continue;
    }
    const files = folderWith({ output: '', path: '', summary: '' });
    const written = (name) => readFileSync(join(files, name), 'utf8');
    const { status, log } = await bash(step.run, {
      cwd: resolve(workspace, expanded(step['working-directory'] ?? '.', context)),
      env: {
        ...RUNNER,
        PATH: path.join(delimiter),
        RUNNER_TEMP: temporary,
        GITHUB_ACTION_PATH: action,
        GITHUB_OUTPUT: join(files, 'output'),
        GITHUB_PATH: join(files, 'path'),
        GITHUB_STEP_SUMMARY: join(files, 'summary'),
        ...env,
        ...Object.fromEntries(Object.entries(step.env).map(([name, text]) => [name, expanded(text, context)])),
      },
    });
    result.log += log;
    result.summary += written('summary');
    if (status !== 0) return { ...result, status };
    path.unshift(...written('path').split('\n').filter(Boolean));
    const outputs = [...written('output').matchAll(/^(.+?)=(.*)$/gm)].map(([, name, value]) => [name, value]);
    context.steps[step.id] = { outputs: Object.fromEntries(outputs) };
  }
  return result;
}
