// Lists what the command takes for a machine in the documents of the claims benchmark. Few of them have one, so this is
// where a table or a list that is taken for a machine by mistake shows. There are no labels: read the list.

import type { SetName } from '../clones.ts';
import { documentsOf, repositoriesOf } from '../real-text/repositories.ts';
import { observeDocuments } from './observe.ts';

const LINES_SHOWN = 4;
const WIDTH = 140;

export function listMachinesInClaimsDocuments(set: SetName): void {
  const counts = { documents: 0, read: 0, unread: 0 };
  for (const repository of repositoriesOf(set)) {
    const documents = documentsOf(repository);
    const observed = observeDocuments(documents);
    counts.documents += documents.length;
    for (const [index, { path, text }] of documents.entries()) {
      for (const { line = 1, model } of observed[index]?.found ?? []) {
        counts[model ? 'read' : 'unread']++;
        console.log(`${model ? 'read' : 'unread'}: ${repository.repository} ${path}:${line}`);
        const shown = text.split('\n').slice(line - 1, line - 1 + LINES_SHOWN);
        for (const source of shown) console.log(`    ${source.slice(0, WIDTH)}`);
      }
    }
  }
  console.log(`${counts.documents} documents: ${counts.read} machines are read, ${counts.unread} reported as unread.`);
}
