import { describeColumns } from '../../src/results/describe-columns.js';
import { dimensionValueLabel } from '../../src/results/format/labels.js';
import type { Result, ResultColumn } from '../../src/sql/result.js';
import type { Language } from '../../src/text/language.js';
import { resultHeaders } from '../blocks/result-table.js';

export interface ColumnDetailsJson extends Pick<ResultColumn, 'role' | 'format' | 'unit' | 'scale'> {
  readonly label: string;
  /** The card's label for each value in the rows that has one. */
  readonly labels?: Readonly<Record<string, string>>;
}

export function columnDetailsJson(result: Result, language: Language): ColumnDetailsJson[] {
  const headers = resultHeaders(result, language);
  return describeColumns(result).map((column) => {
    const { index, role, format, unit, scale, values } = column;
    const labels = (values ? result.rows : [])
      .flatMap((row) => row[index] ?? [])
      .map((value) => [value, dimensionValueLabel(value, column, language)])
      .filter(([value, label]) => value !== label);
    const label = headers[index] ?? column.name;
    return { label, role, format, unit, scale, labels: labels.length > 0 ? Object.fromEntries(labels) : undefined };
  });
}
