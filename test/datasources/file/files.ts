import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { DuckDBInstance } from '@duckdb/node-api';
import { strToU8, zipSync } from 'fflate';
import { importFiles } from '../../../src/datasources/file/import-files.js';
import type { TableSource } from '../../../src/datasources/file/import-summary.js';

export const file = (name: string, content: string | Uint8Array) => ({
  name,
  bytes: typeof content === 'string' ? Buffer.from(content) : content,
});

export async function inFolder<T>(use: (folder: string) => Promise<T>) {
  const folder = mkdtempSync(join(tmpdir(), 'tabletalk-files-'));
  return use(folder).finally(() => rmSync(folder, { recursive: true }));
}

/** Imports the files and reads every table back: `lines` has its header, then its rows, with cells joined by `|`. */
export const read = (...files: TableSource[]) => readWith({}, ...files);

export function readWith(readings: Record<string, string>, ...files: TableSource[]) {
  return inFolder(async (folder) => {
    const imported = await importFiles(files, join(folder, 'upload.duckdb'), undefined, readings);
    const instance = await DuckDBInstance.create(join(folder, 'upload.duckdb'));
    const connection = await instance.connect();
    await connection.run("SET TimeZone = 'UTC'");
    const tables = [];
    for (const table of imported.tables) {
      const result = await connection.runAndReadAll(
        `SELECT COLUMNS(*)::TEXT FROM "${table.name.replaceAll('"', '""')}"`,
      );
      const lines = [table.columns.map(({ name }) => name), ...result.getRows()].map((row) => row.join('|'));
      tables.push({ ...table, lines, types: table.columns.map(({ type }) => type).join(' ') });
    }
    connection.closeSync();
    instance.closeSync();
    return { ...imported, tables };
  });
}

/** A string that starts with `<` is a cell's XML, in which `@` stands for its place. */
type Cell = string | number | null;

export interface SheetSpec {
  name: string;
  rows: Cell[][];
  state?: string;
  merges?: string[];
  /** The outline level of each row. */
  outline?: number[];
}

const formats = [0, 14, 22, 10, 164, 165, 166, 21];
const styles = {
  date: 1,
  datetime: 2,
  percent: 3,
  yuan: 4,
  zeros: 5,
  chineseDate: 6,
  time: 7,
  indent1: 8,
  indent2: 9,
  struck: 10,
};

export const styled = (style: keyof typeof styles, value: number | string) =>
  `<c r="@" s="${styles[style]}"${typeof value === 'string' ? ' t="str"' : ''}><v>${value}</v></c>`;

/** Written by hand, since no writer of workbooks makes the odd ones. */
export function workbook(sheets: SheetSpec[], parts: Record<string, string> = {}, properties = '') {
  const main = 'xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main"';
  const type = 'http://schemas.openxmlformats.org/officeDocument/2006/relationships';
  const links = (...all: string[][]) =>
    `<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships">${all
      .map(([kind, target], index) => `<Relationship Id="rId${index}" Type="${type}/${kind}" Target="${target}"/>`)
      .join('')}</Relationships>`;
  const listed = sheets.map(
    ({ name, state = 'visible' }, at) => `<sheet name="${name}" sheetId="${at + 1}" state="${state}" r:id="rId${at}"/>`,
  );
  const all = {
    '_rels/.rels': links(['officeDocument', 'xl/workbook.xml']),
    'xl/_rels/workbook.xml.rels': links(
      ...sheets.map((_, index) => ['worksheet', `worksheets/sheet${index}.xml`]),
      ['styles', '/xl/styles.xml'],
      ['sharedStrings', 'sharedStrings.xml'],
    ),
    'xl/workbook.xml': `<workbook ${main} xmlns:r="${type}"><workbookPr ${properties}/><sheets>${listed.join('')}</sheets></workbook>`,
    'xl/styles.xml': `<styleSheet ${main}><numFmts><numFmt numFmtId="164" formatCode="[$¥-804]#,##0.00;[Red]\\-#,##0.00"/>
      <numFmt numFmtId="165" formatCode="000000"/><numFmt numFmtId="166" formatCode="yyyy&quot;年&quot;m&quot;月&quot;d&quot;日&quot;"/>
      </numFmts><fonts><font/><font><strike/></font></fonts><cellXfs>${formats.map((id) => `<xf numFmtId="${id}"/>`).join('')}
      <xf><alignment indent="1"/></xf><xf><alignment indent="2"/></xf><xf fontId="1"/></cellXfs></styleSheet>`,
    ...Object.fromEntries(sheets.map((sheet, index) => [`xl/worksheets/sheet${index}.xml`, sheetXml(sheet, main)])),
    ...parts,
  };
  return zipSync(Object.fromEntries(Object.entries(all).map(([name, xml]) => [name, strToU8(xml)])), { level: 1 });
}

function sheetXml({ rows, merges = [], outline = [] }: SheetSpec, namespace: string) {
  const cellXml = (cell: Cell) => {
    if (typeof cell === 'number') return `<c r="@"><v>${cell}</v></c>`;
    return cell?.startsWith('<') ? cell : `<c r="@" t="inlineStr"><is><t>${cell ?? ''}</t></is></c>`;
  };
  const lines = rows.map((cells, row) => {
    const placed = cells.map((cell, at) => cellXml(cell).replace('@', `${String.fromCharCode(65 + at)}${row + 1}`));
    return `<row r="${row + 1}" outlineLevel="${outline[row] ?? 0}">${placed.join('')}</row>`;
  });
  const merged = merges.map((ref) => `<mergeCell ref="${ref}"/>`).join('');
  return `<?xml version="1.0"?>\n<worksheet ${namespace}><sheetData>${lines.join('')}</sheetData><mergeCells>${merged}</mergeCells></worksheet>`;
}
