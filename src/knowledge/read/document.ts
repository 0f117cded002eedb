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

const errorMessages = {
  format: 'is not a kind of file that can be read. Save it as .md, .txt, .pdf or .docx.',
  large: `is larger than ${maxDocumentBytes / 2 ** 20} MB. Split it, or save it without pictures.`,
  long: `has more than ${maxDocumentLength.toLocaleString('en')} characters of text. Split it.`,
  locked: 'is protected by a password. Save a copy without one.',
  broken: 'cannot be opened: it is damaged, has a password, or is not what its name says.',
  endless: 'takes too much time or memory to unpack. Split it, or save it as text.',
  empty: 'has no text in it.',
  scanned: 'has no text that can be read; it may be a scan. Run it through text recognition (OCR) first.',
};

const runExclusive = createLock();

/** Throws a `Problem` that names the file and what to do. `load` is not called for a file that its name or size rules out. */
export async function readDocument(name: string, size: number, load: () => Uint8Array): Promise<DocumentChunk[]> {
  const fileProblem = (kind: keyof typeof errorMessages): Problem =>
    new Problem('bad_file', `"${name}" ${errorMessages[kind]}`);
  const format = formats.get(extname(name).toLowerCase());
  if (!format) throw fileProblem('format');
  if (size > maxDocumentBytes) throw fileProblem('large');
  if (size === 0) throw fileProblem('empty');
  const blocks =
    format === 'pdf' || format === 'docx'
      ? await runExclusive(() => extractInChildProcess({ format, bytes: load() }))
      : blocksIn(await textOf(name, load()), format === 'markdown');
  if (typeof blocks === 'string') throw fileProblem(blocks);
  const chunks = splitIntoChunks(blocks);
  if (chunks.length === 0) throw fileProblem(format === 'pdf' ? 'scanned' : 'empty');
  return chunks;
}

export async function textOf(name: string, bytes: Uint8Array): Promise<string> {
  const decoded = (await import('../../text/decode-text.js')).decodeText(bytes);
  if (!decoded) throw new Problem('bad_file', `"${name}" does not hold text. Save it as UTF-8.`);
  // Colour codes and padding come with text that was copied from a terminal or exported.
  return stripVTControlCharacters(decoded.text).replace(/[^\P{Cc}\s]/gu, '');
}

function blocksIn(text: string, markdown: boolean): ExtractionResult {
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
