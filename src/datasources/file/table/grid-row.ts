/**
 * Text as it was typed (an empty string for an empty cell), or a workbook's number, which does not depend on the
 * decimal mark.
 */
export type RawCell = string | { readonly digits: string; readonly unit?: string };

export interface GridRow {
  /** The line of the file, or the row of the sheet, from 1. */
  readonly line: number;
  readonly cells: readonly RawCell[];
  /** Indexes of the cells that were copied from a merged cell above. */
  readonly copies?: readonly number[];
  /** How far each cell's text is indented, in spaces. */
  readonly indents?: readonly number[];
  /** Its level in the sheet's outline. */
  readonly outline?: number;
  /** Indexes of the cells whose formulas add up other rows. */
  readonly sums?: readonly number[];
  /** Indexes of the cells whose formulas work on other rows in another way. */
  readonly derived?: readonly number[];
  /** Indexes of the bold cells. */
  readonly bold?: readonly number[];
  /** Indexes of the cells that are struck through. */
  readonly struck?: readonly number[];
  /** The lines that it takes in a text file, if several. */
  readonly height?: number;
  readonly afterBlank?: boolean;
}
