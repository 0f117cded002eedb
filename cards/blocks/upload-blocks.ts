import type {
  FileImportSummary,
  ImportedColumn,
  ImportedTable,
  ImportNote,
  ImportNotes,
} from '../../src/datasources/file/import-summary.js';
import { stripUnitSuffix } from '../../src/semantic/infer/column-role.js';
import { sensitivityOfName } from '../../src/semantic/sensitivity/name-words.js';
import type { Language } from '../../src/text/language.js';
import type { CardBlock } from '../card.js';
import { type UploadWords, uploadWords } from '../wording/upload.js';
import { formatCount } from './result-headline.js';

const maxTables = 8;
const maxListedColumns = 10;
const maxNotes = 8;

/** The reply to an upload: the tables, columns and types that were read, and whatever was left out or interpreted. */
export function uploadBlocks(
  imported: FileImportSummary,
  language: Language,
): { blocks: CardBlock[]; summary: string } {
  const words = uploadWords[language];
  const { tables, skippedSheets } = imported;
  const [onlyTable] = tables.length === 1 ? tables : [];
  const summary = onlyTable
    ? words.importedOneTable(onlyTable.name, tableSizeText(onlyTable, words))
    : words.importedTables(tables.length, formatCount(tables.reduce((sum, { rows }) => sum + rows, 0)));
  const joinNames = (names: readonly string[]): string => names.join(words.separator);
  const rest = tables.slice(maxTables).map(({ name }) => name);
  const skipped = (['hidden', 'empty'] as const).flatMap((why) => {
    const sheets = skippedSheets.filter((sheet) => sheet.why === why).map(({ sheet }) => sheet);
    return sheets.length > 0 ? [words.skipped(why, joinNames(sheets))] : [];
  });
  const blocks: CardBlock[] = [
    { kind: 'text', text: summary },
    ...tables
      .slice(0, maxTables)
      .flatMap((table) => [
        ...(onlyTable ? [] : [{ kind: 'text', text: `${table.name} · ${tableSizeText(table, words)}` } as const]),
        onlyTable && table.columns.length <= maxListedColumns ? columnTable(table, words) : columnsByType(table, words),
        ...notesBlock(tableNoteTexts(table, words)),
      ]),
    ...notesBlock([...(rest.length > 0 ? [words.moreTables(joinNames(rest))] : []), ...skipped]),
    { kind: 'text', text: words.nextStepHint },
  ];
  return { blocks, summary };
}

/**
 * Import notes for an answer from a `file:` datasource. With several tables, each note starts with its table's name.
 */
export function importNoteTexts(tables: readonly ImportNotes[], language: Language): string[] {
  return tables.flatMap((table) =>
    tableNoteTexts(table, uploadWords[language]).map((text) => (tables.length > 1 ? `${table.name} · ${text}` : text)),
  );
}

function tableSizeText({ rows, columns }: ImportedTable, words: UploadWords): string {
  return words.size(formatCount(rows), formatCount(columns.length));
}

function columnTable({ columns }: ImportedTable, words: UploadWords): CardBlock {
  return {
    kind: 'table',
    columns: [words.column, words.type].map((label) => ({ label, align: 'left' })),
    rows: columns.map((column) => [column.name, withUnit(words.types[column.type], column)]),
  };
}

/** Groups the column names by type. Unlike a table block, this fits on a card for any number of columns. */
function columnsByType({ columns }: ImportedTable, words: UploadWords): CardBlock {
  const fields = Object.entries(words.types).map(([type, label]) => ({
    label,
    text: columns
      .filter((column) => column.type === type)
      .map((column) => withUnit(column.name, column))
      .join(words.separator),
  }));
  return { kind: 'fields', fields: fields.filter(({ text }) => text !== '') };
}

function withUnit(text: string, { unit }: ImportedColumn): string {
  return unit ? `${text} (${unit})` : text;
}

function tableNoteTexts({ notes }: ImportNotes, words: UploadWords): string[] {
  const isMinor = (note: ImportNote): number =>
    Number(note.kind === 'renamed' || (note.kind === 'column' && note.what === 'missing'));
  const texts = notes.toSorted((a, b) => isMinor(a) - isMinor(b)).map((note) => importNoteText(note, words));
  return texts.length > maxNotes ? [...texts.slice(0, maxNotes), words.moreNotes(texts.length - maxNotes)] : texts;
}

function importNoteText(note: ImportNote, words: UploadWords): string {
  if (note.kind === 'encoding') return words.encoding(note.encoding);
  if (note.kind === 'noHeader') return words.noHeader;
  if (note.kind === 'renamed') return words.renamed(note.from, note.to);
  if (note.kind === 'rows') return words.rows[note.what](words.lines(note.line, note.count - 1));
  const list = (names: readonly string[]): string =>
    [
      ...names.slice(0, maxListedColumns).map((name) => `“${name}”`),
      ...(names.length > maxListedColumns ? ['…'] : []),
    ].join(words.separator);
  if (note.kind === 'layout') return words.layout[note.what](list(note.columns));
  if (note.kind === 'unit') return words.unit(note.unit, list(note.columns));
  if (note.kind === 'combined') return words.combined(list(note.parts), list(note.columns));
  const column = { name: stripUnitSuffix(note.column), type: 'text', nativeType: 'varchar', nullable: true } as const;
  const cell = ({ line, value }: { line: number; value?: string }): string =>
    words.cell(line, sensitivityOfName(column) ? undefined : value);
  if (note.kind === 'odd') return words.odd(note.column, note.count, note.cells.map(cell).join(words.separator));
  return words.columns[note.what](note.column, cell(note));
}

function notesBlock(notes: readonly string[]): CardBlock[] {
  return notes.length > 0 ? [{ kind: 'notes', notes }] : [];
}
