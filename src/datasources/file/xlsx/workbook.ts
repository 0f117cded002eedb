import { posix } from 'node:path';
import type { AddFileUsage } from '../limits.js';
import type { NamedGrid } from '../table/row.js';
import { openXlsxArchive, readXml, readXmlElements, rejectDamagedWorkbook, type XlsxArchive } from './archive.js';
import { createCellTextCollector } from './cell-text-collector.js';
import { readCellStyles } from './formats.js';
import { readSheet } from './sheet.js';

/** Sheets are streamed: the libraries that read XLSX hold a whole sheet in memory, or drop merges and formats. */
export async function readWorkbook(bytes: Uint8Array, addUsage: AddFileUsage): Promise<NamedGrid[]> {
  const archive = await openXlsxArchive(bytes, addUsage);
  const main =
    (await readRelationships(archive, '')).find(({ type }) => type === 'officeDocument')?.part ??
    rejectDamagedWorkbook();
  const links = await readRelationships(archive, main);
  const openPart = (wanted: string): AsyncIterable<string> =>
    archive(links.find(({ type }) => type === wanted)?.part ?? '');
  const [properties] = await readXmlElements(archive(main), 'workbookPr');
  const sheets = await readXmlElements(archive(main), 'sheet');
  if (sheets.length === 0 || new Set(sheets.map(({ id }) => id)).size < sheets.length) rejectDamagedWorkbook();
  const book = {
    strings: await readSharedStrings(openPart('sharedStrings')),
    styles: await readCellStyles(openPart('styles'), /^(1|true)$/.test(properties?.date1904 ?? '')),
  };
  return sheets.map(({ name = '', state = 'visible', id }) => {
    const part = links.find((link) => link.id === id)?.part ?? rejectDamagedWorkbook();
    return {
      name,
      hidden: state !== 'visible',
      grid: { read: (onRow) => readSheet(() => archive(part), book, onRow) },
    };
  });
}

async function readRelationships(
  archive: XlsxArchive,
  part: string,
): Promise<{ id?: string; type: string; part: string }[]> {
  const { dir, base } = posix.parse(part);
  const links = await readXmlElements(archive(posix.join(dir, '_rels', `${base}.rels`)), 'Relationship');
  return links.map(({ Id, Type = '', Target = '' }) => ({
    id: Id,
    type: posix.basename(Type),
    part: posix.resolve('/', dir, Target).slice(1),
  }));
}

async function readSharedStrings(chunks: AsyncIterable<string>): Promise<string[]> {
  const strings: string[] = [];
  const stored = createCellTextCollector();
  await readXml(chunks, {
    ...stored,
    close(name) {
      stored.close(name);
      if (name === 'si') strings.push(stored.take());
    },
  });
  return strings;
}
