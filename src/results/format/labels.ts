import { groupBy } from '../../base/group-by.js';
import { memoize } from '../../base/memoize.js';
import type { Cell, ResultColumn } from '../../sql/result.js';
import { parseDecimal } from '../../text/exact-decimal.js';
import { type Language, pickLabel } from '../../text/language.js';
import { parseWallClockTime } from '../../text/periods/wall-clock-time.js';
import type { DescribedColumn } from '../describe-columns.js';
import type { ResultRow } from '../result-shape.js';
import { formatBucket } from './format-bucket.js';
import { formatNumber, formatSignedNumber } from './format-number.js';

/** Localized labels for NULL, empty text, booleans and percentage points. */
export interface SpecialValueLabels {
  readonly language: Language;
  readonly none: string;
  readonly empty: string;
  readonly yes: string;
  readonly no: string;
  /** The difference of two percentages, as in `+1.2 pts`. */
  points(digits: string): string;
}

export function formatResultCell(cell: Cell | undefined, column: DescribedColumn, words: SpecialValueLabels): string {
  if (cell === null || cell === undefined) return column.role === 'measure' ? '—' : words.none;
  if (cell.trim() === '') return words.empty;
  if (column.type === 'boolean') return cell === 'true' ? words.yes : cell === 'false' ? words.no : cell;
  if (column.role === 'time') {
    const moment = parseWallClockTime(cell);
    return moment && column.grain ? formatBucket(moment.ms, column.grain, words.language) : cell;
  }
  const value = column.role === 'measure' ? parseDecimal(cell) : null;
  if (!value) return dimensionValueLabel(cell, column, words.language);
  const kind = column.derived?.kind;
  if (kind === 'change' && column.format === 'percent')
    return words.points(formatSignedNumber(value, column).slice(0, -1));
  return kind === 'change' || kind === 'change_rate' ? formatSignedNumber(value, column) : formatNumber(value, column);
}

/** `East · Online`. */
export function formatRowLabel(row: ResultRow, keys: readonly DescribedColumn[], words: SpecialValueLabels): string {
  return keys.map((key) => formatResultCell(row[key.index], key, words)).join(' · ');
}

/** The semantic model's label for a column, or `total_revenue` as `Total revenue`. */
export function formatColumnLabel(
  { name, names }: Pick<DescribedColumn, 'name' | 'names'>,
  language: Language,
): string {
  const label = names?.length
    ? pickLabel(names, language)
    : /^\w+$/.test(name)
      ? name
          .replace(/_+/g, ' ')
          .trim()
          .replace(/([a-z])([A-Z])/g, '$1 $2') || name
      : name;
  return /^[a-z]+(?![\w(])/.test(label) ? label.charAt(0).toUpperCase() + label.slice(1) : label;
}

/** The semantic model's label for a stored value, in the user's language if there is one. */
export function dimensionValueLabel(
  value: string,
  field: Pick<ResultColumn, 'values'> | undefined,
  language: Language,
): string {
  return (field?.values && valueLabelsByLanguage(field.values)[language].get(value)) ?? value;
}

const valueLabelsByLanguage = memoize(
  (values: NonNullable<ResultColumn['values']>): Record<Language, ReadonlyMap<string, string>> => {
    // A word that two values share would not tell their rows apart.
    const own = (language: Language): Map<string, string> => {
      const labels = Object.entries(values).map(
        ([value, words]) => [value, pickLabel(labelChoices(value, words), language)] as const,
      );
      return new Map([...groupBy(labels, ([, label]) => label).values()].filter((same) => same.length === 1).flat());
    };
    return { en: own('en'), 'zh-CN': own('zh-CN') };
  },
);

/** A number or a single letter is a code, which any label explains better. */
function labelChoices(value: string, words: readonly string[]): readonly string[] {
  if (words.includes(value) || (words.length > 0 && !/\p{L}/u.test(value))) return words;
  return /^[a-z]$/i.test(value) ? [...words, value] : [value, ...words];
}
