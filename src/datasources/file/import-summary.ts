import type { ValueType } from '../../sql/result.js';
import type { Schema } from '../../sql/schema.js';

export interface TableFile {
  readonly name: string;
  readonly bytes: Uint8Array;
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
  'title' | 'units' | 'repeatedHeader' | 'total' | 'footer' | 'keptTotal' | 'hidden' | 'uncalculated';

/** How a column was read, with the first value that was read so. */
export type ColumnNoteKind =
  'mixed' | 'missing' | 'dayFirst' | 'monthFirst' | 'serial' | 'decimalPoint' | 'decimalComma';

export type ImportNote =
  | { readonly kind: 'encoding'; readonly encoding: string }
  | { readonly kind: 'noHeader' }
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
