// Turns what a tool printed when it succeeded into what it prints when it fails.

export interface Failure {
  /** The output up to the end of the tool's own report. */
  output: string;
  /** What later commands of the same call printed. */
  rest: string;
}

/** Gives `undefined` if the tool's report is not in this part of the output. */
type Rewrite = (output: string) => Failure | undefined;

interface Tool {
  exitStatus: number;
  rewrite: Rewrite;
}

/** Replaces a test runner's summary. The pattern's group `passed` is the count, which is passed on less by one. */
function replaceSummary(pattern: RegExp, write: (passed: number, groups: Record<string, string>) => string): Rewrite {
  return (output) => {
    const match = pattern.exec(output);
    if (!match) return undefined;
    const groups = match.groups ?? {};
    return {
      output: output.slice(0, match.index) + write(Number(groups.passed) - 1, groups),
      rest: output.slice(match.index + match[0].length),
    };
  };
}

/** Replaces all that a compiler or linter printed, but for the lines in which a package manager shows the script. */
function replaceReport(report: string): Rewrite {
  return (output) => {
    const banner = output.split('\n').filter((line) => /^[>$] /.test(line));
    return { output: [...new Set(banner), report].join('\n'), rest: '' };
  };
}

/** Runners leave out a count of zero. */
function unlessZero(count: number, text: string): string {
  return count === 0 ? '' : text;
}

const PYTEST_FAILURE = `=================================== FAILURES ===================================
_______________________________ test_empty_input _______________________________

>       assert result == 2
E       assert 1 == 2

tests/test_core.py:41: AssertionError
=========================== short test summary info ============================
FAILED tests/test_core.py::test_empty_input - assert 1 == 2
`;

const pytestSummary = replaceSummary(
  /^(?<rule>=+ )?(?<passed>\d+) passed(?<tail>.* in [\d.]+s.*)/m,
  (passed, { rule = '', tail }) => `${PYTEST_FAILURE}${rule}1 failed${unlessZero(passed, `, ${passed} passed`)}${tail}`,
);
/** With `-qq`, pytest prints no counts. */
const pytestProgress = replaceSummary(/\.(?<end> *\[100%\])/, (_, { end }) => `F${end}\n${PYTEST_FAILURE.trimEnd()}`);

const bun = replaceSummary(
  /^ *(?<passed>\d+) pass\n(?<skips>(?: \d+ (?:skip|todo)\n)*) +0 fail\n(?<tail>(?: .*\n)*? *Ran .*)/m,
  (passed, { skips, tail }) =>
    `1 tests failed:\n(fail) handles empty input [0.41ms]\n\n ${passed} pass\n${skips} 1 fail\n${tail}`,
);

const vitest = replaceSummary(
  /^ *Test Files +(?<files>\d+) passed(?<between>.*\n +Tests +)(?<passed>\d+) passed(?<tail>.*(?:\n +(?:Start at|Duration).*)*)/m,
  (passed, { files, between, tail }) => {
    const counts = (count: number): string => `1 failed${unlessZero(count, ` | ${count} passed`)}`;
    return `⎯⎯⎯⎯⎯⎯⎯ Failed Tests 1 ⎯⎯⎯⎯⎯⎯⎯

 FAIL  src/core.test.ts > handles empty input
AssertionError: expected 1 to be 2 // Object.is equality
 ❯ src/core.test.ts:41:20

 Test Files  ${counts(Number(files) - 1)}${between}${counts(passed)}${tail}`;
  },
);

const jest = replaceSummary(
  /^Test Suites: (?<files>\d+) passed, (?<between>.*\nTests: +)(?<passed>\d+) passed, (?<tail>.*(?:\n(?:Snapshots|Time|Ran all).*)*)/m,
  (passed, { files, between, tail }) => {
    const counts = (count: number): string => `1 failed, ${unlessZero(count, `${count} passed, `)}`;
    return `  ● handles empty input

    Expected: 2
    Received: 1

Test Suites: ${counts(Number(files) - 1)}${between}${counts(passed)}${tail}`;
  },
);

const mocha = replaceSummary(
  /(?<passed>\d+) passing (?<time>.*)/,
  (passed, { time }) => `${passed} passing ${time}
  1 failing
  1) handles empty input:
      AssertionError [ERR_ASSERTION]: 1 == 2
  	at Context.<anonymous> (out/test/core.test.js:41:16)`,
);

const playwright = replaceSummary(
  /(?<passed>\d+) passed (?<time>.*)/,
  (passed, { time }) => `1 failed${unlessZero(passed, `\n  ${passed} passed ${time}`)}`,
);

/** `ending` is what the program that started the tests adds. */
function minitest(ending: string): Rewrite {
  return replaceSummary(
    /^(?<counts>\d+ runs, \d+ assertions), 0 failures(?<tail>.*)/m,
    (_, { counts, tail }) => `  1) Failure:
CoreTest#test_empty_input [test/core_test.rb:41]:
Expected: 2
  Actual: 1

${counts}, 1 failures${tail}${ending}`,
  );
}

const testthat = replaceSummary(
  /\[ FAIL 0 (?<between>.*) PASS (?<passed>\d+) \]/,
  (passed, { between }) => `[ FAIL 1 ${between} PASS ${passed} ]`,
);

const nodeTest = replaceSummary(
  /^(?<mark>[ℹ#]) pass (?<passed>\d+)\n[ℹ#] fail 0(?<tail>(?:\n[ℹ#] .*)*)/m,
  (passed, { mark, tail }) => `${mark} pass ${passed}\n${mark} fail 1${tail}`,
);

// `dotnet` prints in the language of the system, and the logs have English and Portuguese.
const dotnetTestInEnglish = replaceSummary(
  /Passed! +- Failed: +0, Passed: +(?<passed>\d+)(?<tail>.*)/,
  (passed, { tail }) => `Failed!  - Failed:     1, Passed: ${String(passed).padStart(5)}${tail}`,
);
const dotnetTestInPortuguese = replaceSummary(
  /Aprovado! +– Com falha: +0, Aprovado: +(?<passed>\d+)(?<tail>.*)/,
  (passed, { tail }) => `Com falha! – Com falha:     1, Aprovado: ${String(passed).padStart(5)}${tail}`,
);

const dotnetBuildInPortuguese: Rewrite = (output) =>
  replaceSummary(
    /^(?<warnings> +\d+ Aviso\(s\)\n)? +0 Erro\(s\)(?<time>\n\nTempo Decorrido.*)?/m,
    (_, { warnings = '', time = '' }) =>
      `Core.cs(41,9): error CS0103: O nome "result" não existe no contexto atual\n${warnings}    1 Erro(s)${time}`,
  )(output.replace('Compilação com êxito.', 'FALHA da compilação.'));

/** Cargo stops after the first test program that fails. */
const cargoTest: Rewrite = (output) => {
  const match = /^(?<prefix>.*)test result: ok\. (?<passed>[1-9]\d*) passed; 0 failed(?<tail>.*)/m.exec(output);
  if (!match?.groups) return undefined;
  const { prefix, passed, tail } = match.groups;
  const before = output.slice(0, match.index);
  const name = [...before.matchAll(/test (\S+) \.\.\. ok/g)].at(-1)?.[1] ?? 'tests::empty_input';
  const report = `failures:

---- ${name} stdout ----
thread '${name}' panicked at src/lib.rs:41:9:
assertion \`left == right\` failed
  left: 1
 right: 2

failures:
    ${name}

test result: FAILED. ${Number(passed) - 1} passed; 1 failed${tail}

error: test failed, to rerun pass \`--lib\``;
  const tests = before.replace(`test ${name} ... ok`, `test ${name} ... FAILED`);
  return { output: tests + report.replace(/^/gm, prefix ?? ''), rest: '' };
};

/** The last package fails, or with `-v` the last test. */
const goTest: Rewrite = (output) => {
  const match = [...output.matchAll(/^(?:PASS\n)?(?<prefix>\[\S+\] )?ok\s+(?<name>\S+).*/gm)].at(-1);
  if (!match?.groups) return undefined;
  const { prefix = '', name } = match.groups;
  let before = output.slice(0, match.index);
  let report = `FAIL\nFAIL\t${name}\t0.412s\nFAIL`;
  const lastPass = before.lastIndexOf('\n--- PASS');
  if (lastPass >= 0) before = `${before.slice(0, lastPass)}${before.slice(lastPass).replace('PASS', 'FAIL')}`;
  else report = `--- FAIL: TestEmptyInput (0.00s)\n    core_test.go:41: got 1, want 2\n${report}`;
  return { output: before + report.replace(/^/gm, prefix), rest: output.slice(match.index + match[0].length) };
};

const TYPE_ERROR = "src/core.ts(41,7): error TS2322: Type 'string' is not assignable to type 'number'.";

const turbo = replaceSummary(
  /^ *Tasks: +(?<passed>\d+) successful(?<tail>.*(?:\n *(?:Cached|Time):.*)*)/m,
  (passed, { tail }) => `${TYPE_ERROR}
 ERROR  command finished with error: command exited (2)

 Tasks:    ${passed} successful${tail}

 ERROR  run failed: command  exited (2)`,
);

const tsc = replaceReport(TYPE_ERROR);

const vite = replaceReport(`transforming...
✗ Build failed in 412ms
error during build:
Could not resolve "./core" from "src/main.ts"`);

const next = replaceReport(`Failed to compile.

./src/main.ts
Module not found: Can't resolve './core'

> Build failed because of webpack errors`);

const eslint = replaceReport(`
src/core.ts
  41:7  error  'result' is assigned a value but never used  @typescript-eslint/no-unused-vars

✖ 1 problem (1 error, 0 warnings)`);

const biome = replaceReport(`src/core.ts:41:7 lint/correctness/noUnusedVariables ━━━━━━━━━━━━━━━━━━━━

  × This variable result is unused.

Checked 274 files in 88ms. No fixes applied.
Found 1 error.`);

const rustc = replaceReport(`error[E0425]: cannot find value \`result\` in this scope
  --> src/lib.rs:41:9

error: could not compile \`app\` (lib) due to 1 previous error`);

const clippy = replaceReport(`error: equal expressions as operands to \`==\`
  --> src/lib.rs:41:8
   = note: \`#[deny(clippy::eq_op)]\` on by default

error: could not compile \`app\` (lib) due to 1 previous error`);

const goBuild = replaceReport('# example.com/app/internal/core\ninternal/core/core.go:41:9: undefined: result');

const golangciLint = replaceReport(`internal/core/core.go:41:12: Error return value is not checked (errcheck)
1 issues:
* errcheck: 1`);

const bunBuild = replaceReport('error: Could not resolve: "./core"\n    at src/index.ts:41:24');

const xcodebuild = replaceReport(`Core.swift:41:9: error: cannot find 'result' in scope

** BUILD FAILED **


The following build commands failed:
	SwiftCompile normal arm64 Core.swift
(1 failure)`);

export const TOOLS = {
  pytest: { exitStatus: 1, rewrite: (output) => pytestSummary(output) ?? pytestProgress(output) },
  bun: { exitStatus: 1, rewrite: bun },
  vitest: { exitStatus: 1, rewrite: vitest },
  jest: { exitStatus: 1, rewrite: jest },
  mocha: { exitStatus: 1, rewrite: mocha },
  playwright: { exitStatus: 1, rewrite: playwright },
  minitest: { exitStatus: 1, rewrite: minitest('\nrake aborted!\nCommand failed with status (1)') },
  'rails-test': { exitStatus: 1, rewrite: minitest('') },
  testthat: { exitStatus: 1, rewrite: testthat },
  'node-test': { exitStatus: 1, rewrite: nodeTest },
  'dotnet-test': { exitStatus: 1, rewrite: (output) => dotnetTestInEnglish(output) ?? dotnetTestInPortuguese(output) },
  'cargo-test': { exitStatus: 101, rewrite: cargoTest },
  'go-test': { exitStatus: 1, rewrite: goTest },
  turbo: { exitStatus: 2, rewrite: turbo },
  tsc: { exitStatus: 2, rewrite: tsc },
  vite: { exitStatus: 1, rewrite: vite },
  next: { exitStatus: 1, rewrite: next },
  eslint: { exitStatus: 1, rewrite: eslint },
  biome: { exitStatus: 1, rewrite: biome },
  rustc: { exitStatus: 101, rewrite: rustc },
  clippy: { exitStatus: 101, rewrite: clippy },
  'go-build': { exitStatus: 1, rewrite: goBuild },
  'golangci-lint': { exitStatus: 1, rewrite: golangciLint },
  'bun-build': { exitStatus: 1, rewrite: bunBuild },
  'dotnet-build': { exitStatus: 1, rewrite: dotnetBuildInPortuguese },
  xcodebuild: { exitStatus: 65, rewrite: xcodebuild },
} satisfies Record<string, Tool>;

/** The line that a task runner in the command adds when its task fails. npm adds none. */
export function taskRunnerLine(command: string, exitStatus: number): string | undefined {
  const lastName = (pattern: RegExp): string | undefined => [...command.matchAll(pattern)].at(-1)?.[1];
  const script = lastName(/\bbun run ([\w:-]+)/g);
  if (script) return `error: script "${script}" exited with code ${exitStatus}`;
  const task = lastName(/\bmise run (test[\w:-]*|lint[\w:-]*)/g);
  if (task) return `[${task}] ERROR task failed`;
  const target = lastName(/\bmake ([\w-]+)/g);
  if (target) return `make: *** [${target}] Error ${exitStatus}`;
  if (/\bpnpm (run |--filter \S+ )?(test|lint|build|typecheck|check-types)/.test(command)) {
    return ` ELIFECYCLE  Command failed with exit code ${exitStatus}.`;
  }
  return undefined;
}
