import { groupBy } from '../group-by.js';
import { type Language, labelIn } from '../language.js';
import { memoize } from '../memoize.js';
import { bucketText } from './bucket-text.js';
import type { DescribedColumn } from './describe.js';
import { exactOf } from './exact.js';
import { momentOf } from './moment.js';
import { numberText, signedText } from './number-text.js';
import type { Cell, ResultColumn } from './result.js';
import type { Row } from './shape.js';

/** The words that stand for values which have none of their own. */
export interface ValueWords {
  readonly language: Language;
  readonly none: string;
  readonly empty: string;
  readonly yes: string;
  readonly no: string;
  /** The difference of two percentages, as in `+1.2 pts`. */
  points(digits: string): string;
}

export function cellText(cell: Cell | undefined, column: DescribedColumn, words: ValueWords): string {
  if (cell === null || cell === undefined) return column.role === 'measure' ? '—' : words.none;
  if (cell.trim() === '') return words.empty;
  if (column.type === 'boolean') return cell === 'true' ? words.yes : cell === 'false' ? words.no : cell;
  if (column.role === 'time') {
    const moment = momentOf(cell);
    return moment && column.grain ? bucketText(moment.ms, column.grain, words.language) : cell;
  }
  const value = column.role === 'measure' ? exactOf(cell) : null;
  if (!value) return valueLabel(cell, column, words.language);
  const kind = column.derived?.kind;
  if (kind === 'change' && column.format === 'percent') return words.points(signedText(value, column).slice(0, -1));
  return kind === 'change' || kind === 'change_rate' ? signedText(value, column) : numberText(value, column);
}

/** `East · Online`. */
export function rowText(row: Row, keys: readonly DescribedColumn[], words: ValueWords): string {
  return keys.map((key) => cellText(row[key.index], key, words)).join(' · ');
}

/** The semantic model's word for a column, or `total_revenue` as `Total revenue`. */
export function columnText({ name, names }: Pick<DescribedColumn, 'name' | 'names'>, language: Language): string {
  const label = names?.length
    ? labelIn(names, language)
    : /^\w+$/.test(name)
      ? name
          .replace(/_+/g, ' ')
          .trim()
          .replace(/([a-z])([A-Z])/g, '$1 $2') || name
      : name;
  return /^[a-z]+(?![\w(])/.test(label) ? label.charAt(0).toUpperCase() + label.slice(1) : label;
}

/** The model's word for a stored value, in the reader's language if it has one. */
export function valueLabel(value: string, field: Pick<ResultColumn, 'values'> | undefined, language: Language): string {
  return (field?.values && labelsOf(field.values)[language].get(value)) ?? value;
}

const labelsOf = memoize(
  (values: NonNullable<ResultColumn['values']>): Record<Language, ReadonlyMap<string, string>> => {
    // A word that two values share would not tell their rows apart.
    const own = (language: Language): Map<string, string> => {
      const labels = Object.entries(values).map(
        ([value, words]) => [value, labelIn([value, ...words], language)] as const,
      );
      return new Map([...groupBy(labels, ([, label]) => label).values()].filter((same) => same.length === 1).flat());
    };
    return { en: own('en'), 'zh-CN': own('zh-CN') };
  },
);
