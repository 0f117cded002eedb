import { readdirSync, readFileSync, realpathSync, statSync } from 'node:fs';
import { basename, join } from 'node:path';
import { z } from 'zod';
import { ConfigError } from '../base/config-file/diagnostic.js';
import { inlineYaml, readYamlFile } from '../base/config-file/yaml-file.js';
import { digest } from '../base/digest.js';
import { Problem, type ProblemMessage, problemDetail, problemMessage } from '../base/problem.js';
import type { KeyValueStore } from '../store/key-value.js';
import {
  createQuestionAnswerEntry,
  createTermEntry,
  type KnowledgeEntry,
  knowledgeTermSchema,
  questionAnswerSchema,
} from './entry.js';
import { decodeDocumentText, readDocument } from './read/document.js';

interface KnowledgeFile {
  /** Its path inside the folder. */
  readonly name: string;
  readonly path: string;
  readonly size: number;
  /** Changes whenever the file does. */
  readonly fingerprint: string;
  /** Why it could not even be listed. */
  readonly problem?: ProblemMessage;
}

const knowledgeYamlSchema = z.strictObject({
  terms: z.array(knowledgeTermSchema).default([]),
  pairs: z.array(questionAnswerSchema).default([]),
});
const maxYamlBytes = 2 ** 20;
/** Hidden files, temporary files of editors and Word, and images used by Markdown pages. */
const ignoredFiles = /^[.~]|~$|^(?:node_modules|thumbs\.db|desktop\.ini)$|\.(?:png|jpe?g|gif|svg|webp)$/i;
const cacheTtlMs = { read: 30 * 86_400_000, failed: 600_000 };

/** Links are followed, since Kubernetes mounts every file as one, but no folder is entered twice. */
export function listKnowledgeFiles(folder: string): KnowledgeFile[] {
  const entered = new Set<string>();
  const walk = (name: string): KnowledgeFile[] => {
    const path = join(folder, name);
    try {
      const stats = statSync(path);
      if (stats.isFile())
        return [{ name, path, size: stats.size, fingerprint: `${path} ${stats.size} ${stats.ctimeMs}` }];
      if (!stats.isDirectory() || entered.has(realpathSync(path))) return [];
      entered.add(realpathSync(path));
      const inside = readdirSync(path).filter((each) => !ignoredFiles.test(each));
      return inside.sort().flatMap((each) => walk(name ? `${name}/${each}` : each));
    } catch (error) {
      const problem = describeReadError(name || basename(folder), error);
      return [{ name: name || basename(folder), path, size: 0, fingerprint: `${path} ${problem.message}`, problem }];
    }
  };
  return walk('').map((file) => ({ ...file, name: file.name || basename(folder) }));
}

/**
 * Never rejects for a bad file: its entry describes the problem. PDF and DOCX files need a child process, so their
 * entries are cached in the store.
 */
export async function loadFileEntries(file: KnowledgeFile, store: KeyValueStore): Promise<KnowledgeEntry[]> {
  const key = `knowledge:file:${digest(file.name, file.fingerprint)}`;
  const cached = await store.get<KnowledgeEntry[]>(key);
  if (cached) return cached;
  const entries = await readEntries(file);
  await store.set(key, entries, entries[0]?.problem ? cacheTtlMs.failed : cacheTtlMs.read);
  return entries;
}

async function readEntries({ name, path, size, problem }: KnowledgeFile): Promise<KnowledgeEntry[]> {
  const document = { kind: 'document', name, file: name, aliases: [], chunks: [] } as const;
  const unreadable = ({ message, detail }: ProblemMessage): KnowledgeEntry[] => [
    { ...document, problem: message, detail },
  ];
  if (problem) return unreadable(problem);
  try {
    if (!/\.ya?ml$/i.test(name))
      return [{ ...document, chunks: await readDocument(name, size, () => readFileSync(path)) }];
    if (size > maxYamlBytes) throw new Problem('notes_too_large', { name });
    const text = await decodeDocumentText(name, readFileSync(path));
    const { terms, pairs } = readYamlFile(inlineYaml('notes', text), knowledgeYamlSchema).value;
    return [...terms.map(createTermEntry), ...pairs.map(createQuestionAnswerEntry)].map((entry) => ({
      ...entry,
      file: name,
    }));
  } catch (error) {
    return unreadable(describeReadError(name, error));
  }
}

function describeReadError(name: string, error: unknown): ProblemMessage {
  if (error instanceof ConfigError) {
    const causes = error.diagnostics.map(({ line, detail }) =>
      problemDetail('at_line', { file: name, line, cause: detail }),
    );
    return problemMessage('several_mistakes', { causes });
  }
  if (error instanceof Problem) return problemMessage(error.detail);
  const { code, message } = error as NodeJS.ErrnoException;
  return code === 'ENOENT'
    ? problemMessage('document_missing', { name })
    : problemMessage('document_unreadable', { name, reason: code ?? message });
}
