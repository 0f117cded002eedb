import { readdirSync, readFileSync, realpathSync, statSync } from 'node:fs';
import { basename, join } from 'node:path';
import { z } from 'zod';
import { ConfigError } from '../config/diagnostic.js';
import { inlineYaml, readYamlFile } from '../config/yaml-file.js';
import { digest } from '../digest.js';
import { Problem } from '../problem.js';
import type { KeyValue } from '../store/key-value.js';
import { type Entry, pairEntry, pairSchema, termEntry, termSchema } from './entry.js';
import { readDocument, textOf } from './read/document.js';

interface FolderFile {
  /** Its path inside the folder. */
  readonly name: string;
  readonly path: string;
  readonly size: number;
  /** Changes whenever the file does. */
  readonly stamp: string;
  /** Why it could not even be listed. */
  readonly problem?: string;
}

const notesSchema = z.strictObject({ terms: z.array(termSchema).default([]), pairs: z.array(pairSchema).default([]) });
const largestNotes = 2 ** 20;
/** Hidden files, editors' and Word's leftovers, and the pictures that Markdown pages show. */
const passedOver = /^[.~]|~$|^(?:node_modules|thumbs\.db|desktop\.ini)$|\.(?:png|jpe?g|gif|svg|webp)$/i;
const keepMs = { read: 30 * 86_400_000, failed: 600_000 };

/** Links are followed, since Kubernetes mounts every file as one, but no folder is entered twice. */
export function filesIn(folder: string): FolderFile[] {
  const entered = new Set<string>();
  const visit = (name: string): FolderFile[] => {
    const path = join(folder, name);
    try {
      const stats = statSync(path);
      if (stats.isFile()) return [{ name, path, size: stats.size, stamp: `${path} ${stats.size} ${stats.ctimeMs}` }];
      if (!stats.isDirectory() || entered.has(realpathSync(path))) return [];
      entered.add(realpathSync(path));
      const inside = readdirSync(path).filter((each) => !passedOver.test(each));
      return inside.sort().flatMap((each) => visit(name ? `${name}/${each}` : each));
    } catch (error) {
      const problem = unreadable(name || basename(folder), error);
      return [{ name: name || basename(folder), path, size: 0, stamp: `${path} ${problem}`, problem }];
    }
  };
  return visit('').map((file) => ({ ...file, name: file.name || basename(folder) }));
}

/** Never rejects for a bad file, whose entry says what is wrong. Reading is slow, so the store keeps the result. */
export async function entriesIn(file: FolderFile, store: KeyValue): Promise<Entry[]> {
  const key = `knowledge:file:${digest(file.name, file.stamp)}`;
  const kept = await store.get<Entry[]>(key);
  if (kept) return kept;
  const entries = await read(file);
  await store.set(key, entries, entries[0]?.problem ? keepMs.failed : keepMs.read);
  return entries;
}

async function read({ name, path, size, problem }: FolderFile): Promise<Entry[]> {
  const document = { kind: 'document', name, file: name, aliases: [], chunks: [] } as const;
  if (problem) return [{ ...document, problem }];
  try {
    if (!/\.ya?ml$/i.test(name))
      return [{ ...document, chunks: await readDocument(name, size, () => readFileSync(path)) }];
    if (size > largestNotes) throw new Problem('bad_file', `"${name}" is larger than 1 MB. Split it.`);
    const text = await textOf(name, readFileSync(path));
    const { terms, pairs } = readYamlFile(inlineYaml('notes', text), notesSchema).value;
    return [...terms.map(termEntry), ...pairs.map(pairEntry)].map((entry) => ({ ...entry, file: name }));
  } catch (error) {
    return [{ ...document, problem: unreadable(name, error) }];
  }
}

function unreadable(name: string, error: unknown): string {
  if (error instanceof ConfigError)
    return error.diagnostics.map(({ line, message }) => `${name}:${line}: ${message}`).join('\n');
  if (error instanceof Problem) return error.message;
  const { code, message } = error as NodeJS.ErrnoException;
  return code === 'ENOENT' ? `"${name}" does not exist.` : `"${name}" cannot be read (${code ?? message}).`;
}
