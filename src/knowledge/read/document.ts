import { fork } from 'node:child_process';
import { extname } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import pLimit from 'p-limit';
import { packagePath } from '../../package-path.js';
import { Problem } from '../../problem.js';
import { type Block, type Chunk, split } from '../split.js';
import { textBlocks } from './text.js';

export const largestFile = 20 * 2 ** 20;
/** In characters: about 400 pages. */
export const longestDocument = 1_000_000;
const unpackMs = 60_000;

export interface Job {
  readonly format: 'pdf' | 'docx';
  readonly bytes: Uint8Array;
}

export type Unpacked = Block[] | 'long' | 'locked' | 'broken' | 'endless';

const formats = new Map<string, Job['format'] | 'markdown' | 'text'>([
  ['.md', 'markdown'],
  ['.markdown', 'markdown'],
  ['.txt', 'text'],
  ['.pdf', 'pdf'],
  ['.docx', 'docx'],
]);

const faults = {
  format: 'is not a kind of file that can be read. Save it as .md, .txt, .pdf or .docx.',
  large: `is larger than ${largestFile / 2 ** 20} MB. Split it, or save it without pictures.`,
  long: `has more than ${longestDocument.toLocaleString('en')} characters of text. Split it.`,
  locked: 'is protected by a password. Save a copy without one.',
  broken: 'cannot be opened: it is damaged, has a password, or is not what its name says.',
  endless: 'takes too much time or memory to unpack. Split it, or save it as text.',
  empty: 'has no text in it.',
  scanned: 'has no text that can be read; it may be a scan. Run it through text recognition (OCR) first.',
};

const oneAtATime = pLimit(1);

/** Throws a `Problem` that names the file and what to do. `load` is not called for a file that its name or size rules out. */
export async function readDocument(name: string, size: number, load: () => Uint8Array): Promise<Chunk[]> {
  const fault = (kind: keyof typeof faults): Problem => new Problem('bad_file', `"${name}" ${faults[kind]}`);
  const format = formats.get(extname(name).toLowerCase());
  if (!format) throw fault('format');
  if (size > largestFile) throw fault('large');
  if (size === 0) throw fault('empty');
  const blocks =
    format === 'pdf' || format === 'docx'
      ? await oneAtATime(() => unpack({ format, bytes: load() }))
      : blocksIn(await textOf(name, load()), format === 'markdown');
  if (typeof blocks === 'string') throw fault(blocks);
  const chunks = split(blocks);
  if (chunks.length === 0) throw fault(format === 'pdf' ? 'scanned' : 'empty');
  return chunks;
}

export async function textOf(name: string, bytes: Uint8Array): Promise<string> {
  const decoded = (await import('../../decode-text.js')).decodeText(bytes);
  if (!decoded) throw new Problem('bad_file', `"${name}" does not hold text. Save it as UTF-8.`);
  // Colour codes and padding come with text that was copied from a terminal or exported.
  return stripVTControlCharacters(decoded.text).replace(/[^\P{Cc}\s]/gu, '');
}

function blocksIn(text: string, markdown: boolean): Unpacked {
  return text.length > longestDocument ? 'long' : textBlocks(text, markdown);
}

function unpack(job: Job): Promise<Unpacked> {
  return new Promise((resolve, reject) => {
    const child = fork(packagePath('dist/src/knowledge/read/child.js'), {
      env: {},
      execArgv: [],
      serialization: 'advanced',
      stdio: ['pipe', 'ignore', 'ignore', 'ipc'],
      timeout: unpackMs,
      killSignal: 'SIGKILL',
    });
    child.on('error', reject).on('exit', () => resolve('endless'));
    child.once('message', (unpacked: Unpacked) => {
      resolve(unpacked);
      child.kill('SIGKILL');
    });
    child.send(job);
  });
}
