// A small project for a test runner, made from a list of tests.

/** What a test does: `mismatch` fails an assertion, `throw` raises an error, and `broken` keeps its file from loading. */
export type Behaviour = 'pass' | 'mismatch' | 'throw' | 'skip' | 'broken';

/** Tests by name. A name is one lower-case word. */
export type Tests = Record<string, Behaviour>;

export interface Runner {
  /** Also the name of its file of captured outputs. */
  name: string;
  /** Shell lines. */
  command: string;
  version: string;
  /** A shell line that ends what the command leaves running. */
  stop?: string;
  /** The command as an agent would type it, if that is plainer. */
  typed?: string;
  /** It comes from conda-forge, so a machine without micromamba may lack it. */
  isOptional?: boolean;
  files(tests: Tests): Record<string, string>;
}

/** The source of each test, one to a line. `NAME` in a template stands for the test's name. */
export function source(tests: Tests, templates: Record<Behaviour, string>): string {
  return Object.entries(tests)
    .map(([name, behaviour]) => `${templates[behaviour].replaceAll('NAME', name)}\n`)
    .join('');
}

export const SCENARIOS = {
  passing: { adds: 'pass', counts: 'pass', empties: 'pass', waits: 'skip' },
  failing: { adds: 'pass', counts: 'pass', empties: 'pass', rounds: 'mismatch', saves: 'throw', waits: 'skip' },
  empty: {},
  broken: { adds: 'pass', loads: 'broken' },
} satisfies Record<string, Tests>;
