// `groundcheck-lsp`: findings as you type, and quick fixes.

import { join } from 'node:path';
import {
  createConnection,
  Diagnostic,
  DiagnosticSeverity,
  Range,
  TextDocumentSyncKind,
  TextDocuments,
} from 'vscode-languageserver/node';
import { TextDocument } from 'vscode-languageserver-textdocument';
import type { Finding } from '../../generated/types.js';
import { diagnosticOf, findingsIn, isCheckable, pathOf } from './diagnostics.ts';
import { quickFixesOf } from './fixes.ts';

/** A burst of keystrokes is checked once. */
const SETTLE_MS = 120;

const connection = createConnection(process.stdin, process.stdout);
const documents = new TextDocuments(TextDocument);
const found = new Map<string, { version: number; findings: Finding[] }>();
let folders: string[] = [];
let timer: ReturnType<typeof setTimeout> | undefined;
let round = 0;

async function publish(document: TextDocument): Promise<void> {
  const { uri, version } = document;
  const faults: Diagnostic[] = [];
  const findings = await findingsIn(document, documents.all(), folders).catch(({ message }: Error) => {
    const range = Range.create(0, 0, 0, 0);
    faults.push(
      Diagnostic.create(
        range,
        `This was not checked: ${message}`,
        DiagnosticSeverity.Warning,
        undefined,
        'groundcheck',
      ),
    );
    return [];
  });
  if (documents.get(uri)?.version !== version) return;
  found.set(uri, { version, findings });
  await connection.sendDiagnostics({ uri, version, diagnostics: [...faults, ...findings.flatMap(diagnosticOf)] });
}

/** A change to any file can make a claim in another true or false. The one that changed is checked first. */
function checkAll(first?: TextDocument): void {
  const mine = ++round;
  clearTimeout(timer);
  timer = setTimeout(async () => {
    for (const document of new Set([first ?? [], documents.all()].flat())) {
      if (mine === round && (isCheckable(document) || found.has(document.uri))) await publish(document);
      await new Promise(setImmediate);
    }
  }, SETTLE_MS);
}

connection.onInitialize(({ workspaceFolders, rootUri }) => {
  const uris = workspaceFolders?.map(({ uri }) => uri) ?? (rootUri ? [rootUri] : []);
  // Through a file in it, so that the folder's own link is resolved too.
  folders = uris.flatMap((uri) => pathOf(`${uri.replace(/\/$/, '')}/file`) ?? []).map((file) => join(file, '..'));
  return {
    capabilities: {
      textDocumentSync: TextDocumentSyncKind.Incremental,
      codeActionProvider: { codeActionKinds: ['quickfix'] },
    },
    serverInfo: { name: 'groundcheck' },
  };
});

connection.onCodeAction(({ textDocument: { uri }, range }) => {
  const [document, known] = [documents.get(uri), found.get(uri)];
  if (!document || known?.version !== document.version) return [];
  return known.findings.flatMap((finding) => {
    const diagnostics = diagnosticOf(finding).filter(
      ({ range: { start, end } }) => start.line <= range.end.line && range.start.line <= end.line,
    );
    return diagnostics.length > 0 ? quickFixesOf(finding, uri, diagnostics) : [];
  });
});

connection.onDidChangeWatchedFiles(() => checkAll());
documents.onDidChangeContent(({ document }) => checkAll(document));
documents.onDidClose(({ document: { uri } }) => {
  found.delete(uri);
  connection.sendDiagnostics({ uri, diagnostics: [] });
  checkAll();
});
documents.listen(connection);
connection.listen();
