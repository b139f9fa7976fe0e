// Where and how the real runners are run.

import { spawnSync } from 'node:child_process';
import { folderWith } from '../folder.ts';

// Under Node's test runner, another would report to it and not print. The rest change what runners print.
const { NODE_TEST_CONTEXT: _, CARGO_TARGET_DIR: __, RUST_BACKTRACE: ___, ...inherited } = process.env;

export const env: NodeJS.ProcessEnv = {
  ...inherited,
  ...JSON.parse(process.env.TEST_RUNNERS_ENV ?? '{}'),
  // So that stopping Gradle's daemon stops no one else's.
  GRADLE_USER_HOME: folderWith({
    'gradle.properties': 'org.gradle.daemon.idletimeout=120000\norg.gradle.jvmargs=-XX:TieredStopAtLevel=1\n',
  }),
};

/** The status of a shell line, and all that it printed. */
export function shell(line: string, cwd?: string, more: NodeJS.ProcessEnv = {}) {
  const { status, stdout } = spawnSync('sh', ['-c', `(${line}) 2>&1`], {
    cwd,
    env: { ...env, ...more },
    encoding: 'utf8',
  });
  return { status, output: stdout };
}
