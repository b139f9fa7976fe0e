// groundcheck beside ctxlint, on the rule files of public repositories.

import { existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { run, stop } from '../../scripts/lib/shell.ts';
import { cached, npmInstall } from '../../scripts/lib/tools.ts';
import { fetchMissingCommits, git } from '../clones.ts';
import { type Measurement, measure, scratch } from '../measure.ts';
import { command } from '../real-text/check.ts';
import { scratch as realText, repositoriesOf } from '../real-text/repositories.ts';

const CTXLINT_VERSION = '0.14.1';

/** Each has an `AGENTS.md` or a `CLAUDE.md`. Their commits are those of the benchmark on real text. */
export const REPOSITORIES: string[] = [
  'gofiber/fiber',
  'strawberry-graphql/strawberry',
  'jesseduffield/lazygit',
  'lightfastai/lightfast',
];

function ctxlintScript(): string {
  const install = (folder: string): void =>
    npmInstall(folder, ['--ignore-scripts', `@yawlabs/ctxlint@${CTXLINT_VERSION}`]);
  const folder = cached(`ctxlint-${CTXLINT_VERSION}`, 'ctxlint', install);
  return join(folder, 'node_modules', '@yawlabs', 'ctxlint', 'dist', 'index.js');
}

/** ctxlint reads the working tree, and that of the benchmark on real text has only documents. */
function checkedOut(name: string): string {
  const listed =
    repositoriesOf('tuning').find(({ repository }) => repository === name) ?? stop(`${name} is not listed.`);
  const commit =
    (listed.group === 'docs' ? listed.commit : listed.documents.at(-1)?.textAt) ?? stop(`${name} has no commit.`);
  const [clone, root] = [join(realText, 'clones', name), join(scratch, 'repository', 'checkouts', name, commit)];
  if (existsSync(join(root, '.git', 'index'))) return root;
  fetchMissingCommits(name, [commit], clone);
  rmSync(root, { recursive: true, force: true });
  run('git', ['clone', '--quiet', '--shared', '--no-checkout', clone, root], { stdio: 'ignore' });
  git(root, 'checkout', '--quiet', '--detach', commit);
  return root;
}

export interface Race {
  files: number;
  ruleFiles: number;
  groundcheck: Measurement;
  ctxlint: Measurement;
}

/** ctxlint finds the rule files, and groundcheck is given the same ones. */
export function race(name: string): Race {
  const root = checkedOut(name);
  const ctxlint = measure(process.execPath, [ctxlintScript(), root, '--format', 'json']);
  const linted: { path: string }[] = JSON.parse(ctxlint.stdout).files;
  // Its findings about the project as a whole are under names that are no files.
  const paths = linted.map(({ path }) => join(root, path)).filter((path) => existsSync(path));
  const groundcheck = measure(command, ['claims', 'check', ...paths, '--root', root, '--format', 'json']);
  if (!groundcheck.stdout.includes('"confirmed"')) stop(`groundcheck gave no report for ${name}.`);
  return { files: git(root, 'ls-files', '-z').split('\0').length - 1, ruleFiles: paths.length, groundcheck, ctxlint };
}
