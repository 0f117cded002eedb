import { fork } from 'node:child_process';
import { extname } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import { createLock } from '../../base/lock.js';
import { packagePath } from '../../base/package-path.js';
import { Problem } from '../../base/problem.js';
import { type DocumentBlock, type DocumentChunk, splitIntoChunks } from '../chunking.js';
import { readTextBlocks } from './text.js';

export const maxDocumentBytes = 20 * 2 ** 20;
/** In characters: about 400 pages. */
export const maxDocumentLength = 1_000_000;
const extractionTimeoutMs = 60_000;

export interface ExtractionJob {
  readonly format: 'pdf' | 'docx';
  readonly bytes: Uint8Array;
}

export type ExtractionResult = DocumentBlock[] | 'long' | 'locked' | 'broken' | 'endless';

const formats = new Map<string, ExtractionJob['format'] | 'markdown' | 'text'>([
  ['.md', 'markdown'],
  ['.markdown', 'markdown'],
  ['.txt', 'text'],
  ['.pdf', 'pdf'],
  ['.docx', 'docx'],
]);

const runExclusive = createLock();

/** Throws a `Problem` that names the file and what to do. `load` is not called for a file that its name or size rules out. */
export async function readDocument(name: string, size: number, load: () => Uint8Array): Promise<DocumentChunk[]> {
  const format = formats.get(extname(name).toLowerCase());
  if (!format) throw new Problem('document_format_unsupported', { name });
  if (size > maxDocumentBytes) throw new Problem('document_too_large', { name, megabytes: maxDocumentBytes / 2 ** 20 });
  if (size === 0) throw new Problem('document_empty', { name });
  const blocks =
    format === 'pdf' || format === 'docx'
      ? await runExclusive(() => extractInChildProcess({ format, bytes: load() }))
      : readTextWithinLimit(await decodeDocumentText(name, load()), format === 'markdown');
  if (blocks === 'long') throw new Problem('document_too_long', { name, max: maxDocumentLength });
  if (typeof blocks === 'string') throw new Problem(`document_${blocks}`, { name });
  const chunks = splitIntoChunks(blocks);
  if (chunks.length === 0) throw new Problem(format === 'pdf' ? 'document_scanned' : 'document_empty', { name });
  return chunks;
}

export async function decodeDocumentText(name: string, bytes: Uint8Array): Promise<string> {
  const decoded = (await import('../../text/decode-text.js')).decodeText(bytes);
  if (!decoded) throw new Problem('document_not_text', { name });
  // Colour codes and padding come with text that was copied from a terminal or exported.
  return stripVTControlCharacters(decoded.text).replace(/[^\P{Cc}\s]/gu, '');
}

function readTextWithinLimit(text: string, markdown: boolean): ExtractionResult {
  return text.length > maxDocumentLength ? 'long' : readTextBlocks(text, markdown);
}

function extractInChildProcess(job: ExtractionJob): Promise<ExtractionResult> {
  return new Promise((resolve, reject) => {
    const child = fork(packagePath('dist/src/knowledge/read/child.js'), {
      env: {},
      execArgv: [],
      serialization: 'advanced',
      stdio: ['pipe', 'ignore', 'ignore', 'ipc'],
      timeout: extractionTimeoutMs,
      killSignal: 'SIGKILL',
    });
    child.on('error', reject).on('exit', () => resolve('endless'));
    child.once('message', (result: ExtractionResult) => {
      resolve(result);
      child.kill('SIGKILL');
    });
    child.send(job);
  });
}
