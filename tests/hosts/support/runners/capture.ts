// Runs the real runners, and writes what they print to tests/data/runners/ for the Rust tests.
// `npx tsx tests/hosts/support/runners/capture.ts [RUNNER...]`

import { writeFileSync } from 'node:fs';
import { at } from '../../../../scripts/lib/shell.ts';
import { ensureTestRunners } from '../../../../scripts/lib/test-runners.ts';
import { ensureGo, ensurePython } from '../../../../scripts/lib/tools.ts';
import { folderWith } from '../folder.ts';
import { RUNNERS } from './index.ts';
import { SCENARIOS } from './project.ts';

ensurePython();
ensureGo();
ensureTestRunners();
// It reads the variables that those calls set.
const { env, shell } = await import('./environment.ts');

const PLAIN = { NO_COLOR: '1' };
const COLOURED = { FORCE_COLOR: '1', CLICOLOR_FORCE: '1', CARGO_TERM_COLOR: 'always', NO_COLOR: undefined };

/** Without the paths of the machine that it ran on. */
function anonymous(output: string, project: string): string {
  return output
    .replaceAll(project, '/project')
    .replaceAll(`${env.NODE_PATH}`, '/tools/node_modules')
    .replace(/\/[\w./-]*\/lib\/python3/g, '/usr/lib/python3')
    .replace(/\/[\w./-]*\/bin\/cargo/g, '/usr/bin/cargo');
}

const only = process.argv.slice(2);
for (const runner of RUNNERS.filter(({ name }) => only.length === 0 || only.includes(name))) {
  const version = shell(runner.version).output.split('\n')[0];
  let text = `${runner.command}\n${version}\n`;
  for (const [scenario, tests] of Object.entries({ ...SCENARIOS, coloured: SCENARIOS.failing })) {
    const project = folderWith(runner.files(tests));
    const { status, output } = shell(runner.command, project, scenario === 'coloured' ? COLOURED : PLAIN);
    text += `\n@@@ ${scenario} ${status}\n${anonymous(output, project)}`;
  }
  if (runner.stop) shell(runner.stop);
  writeFileSync(at('tests', 'data', 'runners', `${runner.name}.txt`), text);
}
