// Which share of real checkable statements is checked. They were listed by reading, before the check was run on them.

import { readFileSync } from 'node:fs';
import { at } from '../../scripts/lib/shell.ts';
import type { Checked } from './check.ts';

/** A statement of a document. The list has its place and none of its text. */
export interface Statement {
  repository: string;
  path: string;
  line: number;
  kind: string;
  /** `LINE:COLUMN RELATION` of the claim whose reading has the statement's substance. Null if none has. */
  claim: string | null;
}

const STATEMENTS: Statement[] = JSON.parse(readFileSync(at('benches', 'real-text', 'statements.json'), 'utf8'));

/** Whether its claim is still confirmed, refuted or warned of. Only an unchecked claim has a reason code. */
function isChecked({ path, claim }: Statement, checked: Checked[]): boolean {
  const claims = checked.find(({ document }) => document.path === path)?.details.claims ?? [];
  return claims.some(
    ({ location, reading, reasonCode }) =>
      reasonCode === undefined && `${location.line}:${location.column} ${reading?.relation}` === claim,
  );
}

/** For each listed statement of a repository, whether it is checked. */
export function checkedStatements(repository: string, checked: Checked[]): boolean[] {
  const own = STATEMENTS.filter((statement) => statement.repository === repository);
  return own.map((statement) => isChecked(statement, checked));
}
