import { z } from 'zod';
import type { RawCell } from '../../../src/datasources/file/table/grid-row.js';
import { cleanCellText, rawCellText } from '../../../src/datasources/file/table/row.js';
import { formatGeneralNumber } from '../../../src/datasources/file/xlsx/formats.js';

const labelSchema = z.object({
  text: z.string().nullish(),
  name: z.string().nullish(),
  full_address: z.string().nullish(),
  values: z.array(z.unknown()).nullish(),
});

/** A value of a Sheet or Base as one cell. People, options, files and places become their names. */
export function toRawCell(value: unknown): RawCell {
  return typeof value === 'number' ? formatGeneralNumber(String(value)) : cleanCellText(valueText(value));
}

export function valueText(value: unknown): string {
  if (typeof value === 'string' || typeof value === 'boolean') return String(value);
  if (typeof value === 'number') return rawCellText(toRawCell(value));
  if (Array.isArray(value)) {
    const isRichText = value.every((part) => labelSchema.safeParse(part).data?.text != null);
    return value.map(valueText).join(isRichText ? '' : ', ');
  }
  const label = labelSchema.safeParse(value).data;
  return label ? (label.text ?? label.full_address ?? label.name ?? valueText(label.values)) : '';
}
