// Installs the test runners whose real output the tests read.

import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { attempt, onPath, output, say } from './shell.ts';
import { cached, conda, condaInstall, npmInstall, systemInstall } from './tools.ts';

const NPM_PACKAGES: string[] = [
  '@playwright/test@1.66.1',
  'bun@1.5.0',
  'deno@2.9.6',
  'jest@30.5.2',
  'mocha@12.0.3',
  'vitest@3.2.7',
];
const CONDA_GRADLE = '9.3.1';
const CONDA_DOTNET = '10.0.401';

const DEBIAN_MAVEN_REPOSITORY = '/usr/share/maven-repo';
const MAVEN_PLUGINS = join(DEBIAN_MAVEN_REPOSITORY, 'org/apache/maven/plugins');

/** Each Debian package, with a program or a file that it brings. */
const DEBIAN_PACKAGES: Record<string, string> = {
  bats: 'bats',
  cmake: 'ctest',
  'default-jdk-headless': 'javac',
  elixir: 'elixir',
  gotestsum: 'gotestsum',
  junit4: '/usr/share/java/junit4.jar',
  'libmaven-compiler-plugin-java': join(MAVEN_PLUGINS, 'maven-compiler-plugin'),
  'libmaven-resources-plugin-java': join(MAVEN_PLUGINS, 'maven-resources-plugin'),
  'libsurefire-java': join(MAVEN_PLUGINS, 'maven-surefire-plugin'),
  maven: 'mvn',
  phpunit: 'phpunit',
  'ruby-rspec': 'rspec',
};

/**
 * Sets TEST_RUNNERS_ENV to the variables, as JSON, under which the runners are found. They are not set for all tests,
 * some of which must find no package but the project's own.
 */
export function ensureTestRunners(): void {
  const missing = Object.entries(DEBIAN_PACKAGES)
    .filter(([, brought]) => (brought.startsWith('/') ? !existsSync(brought) : !onPath(brought)))
    .map(([name]) => name);
  if (missing.length > 0) systemInstall(missing, `The tests need these, as Debian packs them: ${missing.join(', ')}.`);

  const npmFolder = cached(
    `runners-${NPM_PACKAGES.map((name) => name.split('@').at(-1)).join('-')}`,
    'the test runners of JavaScript',
    (into) => npmInstall(into, NPM_PACKAGES),
  );
  const modules = join(npmFolder, 'node_modules');
  const paths = [join(modules, '.bin'), process.env.PATH];
  const env: Record<string, string> = {
    NODE_PATH: modules,
    // Maven writes to its repository, so it gets a copy. Some of the links there lead to packages that are not installed.
    TEST_MAVEN_REPOSITORY: cached('maven-repository', "a copy of Debian's Maven repository", (into) => {
      attempt('cp', ['-RL', DEBIAN_MAVEN_REPOSITORY, into], { stdio: 'ignore' });
    }),
    // These runs are too short for the optimising compilers to pay.
    MAVEN_OPTS: '-XX:TieredStopAtLevel=1 -XX:+UseSerialGC',
    DOTNET_TieredPGO: '0',
    DENO_NO_UPDATE_CHECK: '1',
    DO_NOT_TRACK: '1',
    DOTNET_CLI_TELEMETRY_OPTOUT: '1',
    DOTNET_CLI_WORKLOAD_UPDATE_NOTIFY_DISABLE: '1',
    DOTNET_GENERATE_ASPNET_CERTIFICATE: '0',
    DOTNET_NOLOGO: '1',
    DOTNET_SYSTEM_GLOBALIZATION_INVARIANT: '1',
  };

  if (conda()) {
    const fromConda = (name: string, version: string): string =>
      cached(`${name}-${version}`, name, (into) => condaInstall(into, [`${name}=${version}`]));
    env.DOTNET_ROOT = join(fromConda('dotnet-sdk', CONDA_DOTNET), 'lib', 'dotnet');
    paths.unshift(env.DOTNET_ROOT);
    // Last, since the folder also has a JDK that is too new for Debian's Maven.
    paths.push(join(fromConda('gradle', CONDA_GRADLE), 'bin'));
    if (!output('cargo', ['nextest', '-V'])) {
      paths.push(
        join(
          cached('cargo-nextest', 'cargo-nextest', (into) => condaInstall(into, ['cargo-nextest'])),
          'bin',
        ),
      );
    }
  } else {
    say('Without micromamba, the tests of Gradle, .NET and cargo-nextest run only if those are installed');
  }
  process.env.TEST_RUNNERS_ENV = JSON.stringify({ ...env, PATH: paths.join(delimiter) });
}
