import { posix } from 'node:path';
import type { Spend } from '../limits.js';
import type { Grid } from '../table/row.js';
import { type Archive, damaged, elementsIn, openArchive, readXml } from './archive.js';
import { readFormats } from './formats.js';
import { readSheet } from './sheet.js';
import { storedText } from './stored-text.js';

interface Sheet {
  readonly name: string;
  readonly hidden: boolean;
  readonly grid: Grid;
}

/** Sheets are streamed: the libraries that read XLSX hold a whole sheet in memory, or drop merges and formats. */
export async function readWorkbook(bytes: Uint8Array, spend: Spend): Promise<Sheet[]> {
  const archive = await openArchive(bytes, spend);
  const main = (await linksOf(archive, '')).find(({ type }) => type === 'officeDocument')?.part ?? damaged();
  const links = await linksOf(archive, main);
  const partOf = (wanted: string): AsyncIterable<string> =>
    archive(links.find(({ type }) => type === wanted)?.part ?? '');
  const [properties] = await elementsIn(archive(main), 'workbookPr');
  const sheets = await elementsIn(archive(main), 'sheet');
  if (sheets.length === 0 || new Set(sheets.map(({ id }) => id)).size < sheets.length) damaged();
  const book = {
    strings: await readStrings(partOf('sharedStrings')),
    formats: await readFormats(partOf('styles'), /^(1|true)$/.test(properties?.date1904 ?? '')),
  };
  return sheets.map(({ name = '', state = 'visible', id }) => {
    const part = links.find((link) => link.id === id)?.part ?? damaged();
    return {
      name,
      hidden: state !== 'visible',
      grid: { read: (onRow) => readSheet(() => archive(part), book, onRow) },
    };
  });
}

async function linksOf(archive: Archive, part: string): Promise<{ id?: string; type: string; part: string }[]> {
  const { dir, base } = posix.parse(part);
  const links = await elementsIn(archive(posix.join(dir, '_rels', `${base}.rels`)), 'Relationship');
  return links.map(({ Id, Type = '', Target = '' }) => ({
    id: Id,
    type: posix.basename(Type),
    part: posix.resolve('/', dir, Target).slice(1),
  }));
}

async function readStrings(pieces: AsyncIterable<string>): Promise<string[]> {
  const strings: string[] = [];
  const stored = storedText();
  await readXml(pieces, {
    ...stored,
    close(name) {
      stored.close(name);
      if (name === 'si') strings.push(stored.take());
    },
  });
  return strings;
}
