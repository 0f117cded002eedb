import type { ValueType } from '../../sql/result.js';
import type { Schema } from '../../sql/schema.js';
import type { ReadingQuestion } from './readings.js';
import type { GridRow } from './table/grid-row.js';

export interface TableFile {
  readonly name: string;
  readonly bytes: Uint8Array;
}

/** A spreadsheet that is already cells, such as one from an API. */
export interface GridDocument {
  readonly name: string;
  readonly sheets: readonly { readonly name: string; readonly rows: readonly GridRow[] }[];
}

export type TableSource = TableFile | GridDocument;

/** What to import. `version` changes whenever its content does. */
export interface SourceListing {
  readonly version: string;
  read(): Promise<readonly TableSource[]>;
}

/** What an import read. Plain data, so it can be stored. */
export interface FileImportSummary {
  readonly tables: readonly ImportedTable[];
  readonly skippedSheets: readonly SkippedSheet[];
}

/** The schema of a `file:` datasource, which also says how the file was read. */
export interface FileSchema extends Schema {
  readonly imported?: FileImportSummary;
}

export interface ImportedTable {
  readonly name: string;
  readonly file: string;
  readonly sheet?: string;
  readonly rows: number;
  readonly columns: readonly ImportedColumn[];
  readonly notes: readonly ImportNote[];
  /** What must be asked before a query depends on it. */
  readonly questions?: readonly ReadingQuestion[];
}

export type ImportNotes = Pick<ImportedTable, 'name' | 'notes'>;

export interface ImportedColumn {
  readonly name: string;
  readonly type: ValueType;
  /** As its cells were marked: `%` (stored as a fraction), `¥`, `kg`. */
  readonly unit?: string;
}

export interface SkippedSheet {
  readonly file: string;
  readonly sheet: string;
  readonly why: 'hidden' | 'empty';
}

/** Why rows were left out, or, from `keptTotal` on, what is doubtful about rows that were kept. */
export type RowsNoteKind =
  | 'title'
  | 'units'
  | 'repeatedHeader'
  | 'total'
  | 'heading'
  | 'breakdown'
  | 'struck'
  | 'percentages'
  | 'footer'
  | 'keptTotal'
  | 'unequalTotal'
  | 'carried'
  | 'hidden'
  | 'uncalculated';

/** How a column was read, with the first value that was read so. */
export type ColumnNoteKind =
  'mixed' | 'missing' | 'dayFirst' | 'monthFirst' | 'serial' | 'decimalPoint' | 'decimalComma';

export type ImportNote =
  | { readonly kind: 'encoding'; readonly encoding: string }
  | { readonly kind: 'noHeader' }
  | { readonly kind: 'layout'; readonly what: 'periods' | 'totalColumns'; readonly columns: readonly string[] }
  | { readonly kind: 'unit'; readonly unit: string; readonly columns: readonly string[] }
  | { readonly kind: 'combined'; readonly parts: readonly string[]; readonly columns: readonly string[] }
  | {
      readonly kind: 'odd';
      readonly column: string;
      readonly count: number;
      /** The first few. */
      readonly cells: readonly { readonly line: number; readonly value?: string }[];
    }
  | { readonly kind: 'renamed'; readonly from: string; readonly to: string }
  | { readonly kind: 'rows'; readonly what: RowsNoteKind; readonly line: number; readonly count: number }
  | {
      readonly kind: 'column';
      readonly what: ColumnNoteKind;
      readonly column: string;
      readonly line: number;
      /** Omitted for a person who may not see the cell. */
      readonly value?: string;
    };
