// The fixes of a finding as the editor's quick fixes.

import type { CodeAction, Diagnostic } from 'vscode-languageserver';
import type { Finding } from '../../generated/types.js';
import { rangeOf } from './diagnostics.ts';

/** `diagnostics` are those that show the finding in the document at `uri`. */
export function quickFixesOf({ fixes = [] }: Finding, uri: string, diagnostics: Diagnostic[]): CodeAction[] {
  return fixes.map(
    ({ title, safety, edits }): CodeAction => ({
      title,
      kind: 'quickfix',
      diagnostics,
      // An editor may apply a preferred fix without showing it.
      isPreferred: safety === 'safe',
      edit: { changes: { [uri]: edits.map(({ location, newText }) => ({ range: rangeOf(location), newText })) } },
    }),
  );
}
