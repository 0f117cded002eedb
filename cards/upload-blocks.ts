import { guessSensitivity } from '../src/access/guess-sensitivity.js';
import type {
  Imported,
  ImportedColumn,
  ImportedTable,
  ImportNote,
  ImportNotes,
} from '../src/datasources/file/imported.js';
import type { Language } from '../src/language.js';
import { withoutUnit } from '../src/semantic/column-role.js';
import type { Block } from './card.js';
import { countText } from './result-headline.js';
import { type UploadWords, uploadWords } from './wording/upload.js';

const mostTables = 8;
const mostListedColumns = 10;
const mostNotes = 8;

/** The reply to an upload: the tables, columns and types that were read, and whatever was left out or interpreted. */
export function uploadBlocks(imported: Imported, language: Language): { blocks: Block[]; summary: string } {
  const words = uploadWords[language];
  const { tables, skippedSheets } = imported;
  const [only] = tables.length === 1 ? tables : [];
  const summary = only
    ? words.readOne(only.name, sizeOf(only, words))
    : words.readMany(tables.length, countText(tables.reduce((sum, { rows }) => sum + rows, 0)));
  const listed = (names: readonly string[]): string => names.join(words.separator);
  const rest = tables.slice(mostTables).map(({ name }) => name);
  const skipped = (['hidden', 'empty'] as const).flatMap((why) => {
    const sheets = skippedSheets.filter((sheet) => sheet.why === why).map(({ sheet }) => sheet);
    return sheets.length > 0 ? [words.skipped(why, listed(sheets))] : [];
  });
  const blocks: Block[] = [
    { kind: 'text', text: summary },
    ...tables
      .slice(0, mostTables)
      .flatMap((table) => [
        ...(only ? [] : [{ kind: 'text', text: `${table.name} · ${sizeOf(table, words)}` } as const]),
        only && table.columns.length <= mostListedColumns ? columnTable(table, words) : columnsByType(table, words),
        ...notesBlock(notesOf(table, words)),
      ]),
    ...notesBlock([...(rest.length > 0 ? [words.moreTables(listed(rest))] : []), ...skipped]),
    { kind: 'text', text: words.next },
  ];
  return { blocks, summary };
}

/** The same notes under an answer from a `file:` datasource, each with its table when there are several. */
export function importNoteTexts(tables: readonly ImportNotes[], language: Language): string[] {
  return tables.flatMap((table) =>
    notesOf(table, uploadWords[language]).map((text) => (tables.length > 1 ? `${table.name} · ${text}` : text)),
  );
}

function sizeOf({ rows, columns }: ImportedTable, words: UploadWords): string {
  return words.size(countText(rows), countText(columns.length));
}

function columnTable({ columns }: ImportedTable, words: UploadWords): Block {
  return {
    kind: 'table',
    columns: [words.column, words.type].map((label) => ({ label, align: 'left' })),
    rows: columns.map((column) => [column.name, withUnit(words.types[column.type], column)]),
  };
}

/** A card holds few tables and few rows, but this fits any number of columns. */
function columnsByType({ columns }: ImportedTable, words: UploadWords): Block {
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

function notesOf({ notes }: ImportNotes, words: UploadWords): string[] {
  const isMinor = (note: ImportNote): number =>
    Number(note.kind === 'renamed' || (note.kind === 'column' && note.what === 'missing'));
  const texts = notes.toSorted((a, b) => isMinor(a) - isMinor(b)).map((note) => noteText(note, words));
  return texts.length > mostNotes ? [...texts.slice(0, mostNotes), words.moreNotes(texts.length - mostNotes)] : texts;
}

function noteText(note: ImportNote, words: UploadWords): string {
  if (note.kind === 'encoding') return words.encoding(note.encoding);
  if (note.kind === 'noHeader') return words.noHeader;
  if (note.kind === 'renamed') return words.renamed(note.from, note.to);
  if (note.kind === 'rows') return words.rows[note.what](words.lines(note.line, note.count - 1));
  const column = { name: withoutUnit(note.column), type: 'text', nativeType: 'varchar', nullable: true } as const;
  return words.columns[note.what](
    note.column,
    words.cell(note.line, guessSensitivity(column) ? undefined : note.value),
  );
}

function notesBlock(notes: readonly string[]): Block[] {
  return notes.length > 0 ? [{ kind: 'notes', notes }] : [];
}
