// The public repositories that the claims check is measured on, and their documents.

import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { targetFolder } from '../../scripts/lib/paths.ts';
import { at } from '../../scripts/lib/shell.ts';
import { fetchMissingCommits, git, type SetName } from '../clones.ts';

interface Listed {
  /** As in `https://github.com/OWNER/NAME`. */
  repository: string;
  language: string;
  set: SetName;
}

/** A project with agents' plans. Each is read at the commit `textAt`, and describes that one unless another is named. */
interface WithPlans extends Listed {
  group: 'plans';
  documents: { path: string; textAt: string; describes?: string }[];
}

/** A well-kept project. All of its Markdown is held against one commit. */
interface WithDocs extends Listed {
  group: 'docs';
  commit: string;
}

export type Repository = WithPlans | WithDocs;

export interface Document {
  /** The clone's folder. */
  root: string;
  path: string;
  text: string;
  /** The commit whose files it speaks of. */
  commit: string;
}

/** The clones and the last results are kept here, outside the project. */
export const scratch: string = join(targetFolder, 'bench', 'real-text');

export function repositoriesOf(set: SetName): Repository[] {
  const all: Repository[] = JSON.parse(readFileSync(at('benches', 'real-text', 'repositories.json'), 'utf8'));
  return all.filter((repository) => repository.set === set);
}

export function linesOf({ root, commit }: Document, path: string): string[] {
  return git(root, 'show', `${commit}:${path}`).split('\n');
}

/** The files at the document's commit that have the same name as this one, which is among them. */
export function namesakesOf({ root, commit }: Document, path: string): string[] {
  const paths = git(root, 'ls-tree', '-r', '-z', '--name-only', commit).split('\0');
  return paths.filter((other) => basename(other) === basename(path));
}

/** Puts a text where the document belongs. The rest of the working tree stays empty, since `--rev` reads git. */
export function writeDocument({ root, path }: Document, text: string): void {
  mkdirSync(dirname(join(root, path)), { recursive: true });
  writeFileSync(join(root, path), text);
}

function markdownFiles(root: string, commit: string): string[] {
  const entries = git(root, 'ls-tree', '-r', '-z', commit).split('\0');
  // A mode that starts with 100 is that of a regular file, and not of a link.
  const files = entries.filter((entry) => entry.startsWith('100') && /\.mdx?$/.test(entry));
  return files.map((entry) => entry.slice(entry.indexOf('\t') + 1));
}

function commitsOf(repository: Repository): string[] {
  if (repository.group === 'docs') return [repository.commit];
  return [...new Set(repository.documents.flatMap(({ textAt, describes }) => [textAt, describes ?? textAt]))];
}

/** Fetches the repository if that has not been done, and writes its documents into the clone. */
export function documentsOf(repository: Repository): Document[] {
  const root = join(scratch, 'clones', repository.repository);
  fetchMissingCommits(repository.repository, commitsOf(repository), root);
  if (repository.group === 'docs') {
    const { commit } = repository;
    const paths = markdownFiles(root, commit);
    git(root, '--literal-pathspecs', 'restore', '--source', commit, '--', ...paths);
    return paths.map((path) => ({ root, path, commit, text: readFileSync(join(root, path), 'utf8') }));
  }
  return repository.documents.map(({ path, textAt, describes }) => {
    const document = { root, path, commit: describes ?? textAt, text: git(root, 'show', `${textAt}:${path}`) };
    writeDocument(document, document.text);
    return document;
  });
}
