import { z } from 'zod';
import type { GridDocument } from '../../../src/datasources/file/import-summary.js';
import { type AddFileUsage, checkFileLimit } from '../../../src/datasources/file/limits.js';
import type { GridRow } from '../../../src/datasources/file/table/grid-row.js';
import { indentOf } from '../../../src/datasources/file/table/row.js';
import { createMergeFiller } from '../../../src/datasources/file/xlsx/merges.js';
import { hasPlatformCode } from '../../shared/platform-error.js';
import type { FeishuApi } from '../api.js';
import { toRawCell, valueText } from './cell-value.js';

/** A reply may have 10 MB. A range that proves larger is split. */
const cellsPerCall = 200_000;
const tooLargeCode = '90221';

const sheetSchema = z.object({
  sheet_id: z.string(),
  title: z.string(),
  grid_properties: z.object({ row_count: z.number(), column_count: z.number() }),
  merges: z
    .array(z.object({ start_row_index: z.number(), end_row_index: z.number(), start_column_index: z.number() }))
    .nullish(),
});
const valuesSchema = z.object({
  data: z.object({ valueRange: z.object({ values: z.array(z.array(z.unknown())).nullish() }) }),
});

export async function readSheets(
  api: FeishuApi,
  token: string,
  addUsage: AddFileUsage,
): Promise<GridDocument['sheets']> {
  const { data } = await api.call('sheets', () =>
    api.client.sheets.v3.spreadsheetSheet.query({ path: { spreadsheet_token: token } }),
  );
  const sheets = [];
  for (const found of data?.sheets ?? []) {
    if (found.hidden || found.resource_type !== 'sheet') continue;
    const sheet = sheetSchema.parse(found);
    sheets.push({ name: sheet.title, rows: await readRows(api, token, sheet, addUsage) });
  }
  return sheets;
}

async function readRows(
  { client, call }: FeishuApi,
  token: string,
  { sheet_id, merges, grid_properties: { row_count, column_count } }: z.infer<typeof sheetSchema>,
  addUsage: AddFileUsage,
): Promise<GridRow[]> {
  checkFileLimit('columns', column_count);
  addUsage('cells', row_count * column_count);
  const fillMerges = createMergeFiller(
    (merges ?? []).map((merge) => ({
      column: merge.start_column_index,
      top: merge.start_row_index + 1,
      bottom: merge.end_row_index + 1,
    })),
  );
  const rows: GridRow[] = [];

  async function readRange(first: number, last: number): Promise<void> {
    const range = `${sheet_id}!A${first}:${columnLetters(column_count)}${last}`;
    let reply: unknown;
    try {
      // The SDK has no method for the v2 API, which alone gives values.
      reply = await call('values', () =>
        client.request<unknown>({
          method: 'GET',
          url: `/open-apis/sheets/v2/spreadsheets/${token}/values/${encodeURIComponent(range)}`,
          params: { valueRenderOption: 'UnformattedValue', dateTimeRenderOption: 'FormattedString' },
        }),
      );
    } catch (error) {
      if (first === last || !hasPlatformCode(error, tooLargeCode)) throw error;
      const middle = Math.floor((first + last) / 2);
      await readRange(first, middle);
      return readRange(middle + 1, last);
    }
    for (const [index, values] of (valuesSchema.parse(reply).data.valueRange.values ?? []).entries()) {
      const cells = values.map(toRawCell);
      // A sheet's grid is usually wider and longer than its content.
      while (cells.at(-1) === '') cells.pop();
      const row = fillMerges(first + index, cells);
      const indents = values.slice(0, cells.length).map((value) => indentOf(valueText(value)));
      if (row.cells.length > 0) rows.push(indents.some(Boolean) ? { ...row, indents } : row);
    }
  }

  const step = Math.ceil(cellsPerCall / column_count);
  for (let first = 1; first <= row_count; first += step) await readRange(first, Math.min(first + step - 1, row_count));
  return rows;
}

/** A for 1, AB for 28. */
function columnLetters(count: number): string {
  return count < 1 ? '' : columnLetters(Math.floor((count - 1) / 26)) + String.fromCharCode(65 + ((count - 1) % 26));
}
