import { unitOf } from '../datasources/column-unit.js';
import type { Dialect } from '../datasources/dialect.js';
import type { Column, Table } from '../datasources/schema.js';
import { wordsOf } from '../results/column-names.js';
import { type NumberRole, numberRole, withoutUnit } from './column-role.js';
import type { TableMetric } from './model.js';
import { writeName } from './sql/names.js';

export interface Draft extends Pick<TableMetric, 'names' | 'sql' | 'format' | 'unit'> {
  readonly key: string;
  readonly column?: string;
  /** "Average sales per month" and "maximum sales by day" may be about each period's total, not about single rows. */
  readonly timeless?: boolean;
}

interface Aggregate {
  readonly sql: string;
  /** `_` stands for the column. The first in each language is the label. */
  readonly english: readonly string[];
  readonly chinese: readonly string[];
  /** The roles of the columns whose bare name may mean it. */
  readonly bareFor: readonly NumberRole[];
}

const aggregates: readonly Aggregate[] = [
  {
    sql: 'SUM',
    english: ['total _', 'sum of _'],
    chinese: ['_合计', '总_', '_总和', '_总计'],
    bareFor: ['amount', 'unsure'],
  },
  {
    sql: 'AVG',
    english: ['average _', 'avg _', 'mean _'],
    chinese: ['平均_', '_平均值', '_的平均值', '_均值'],
    bareFor: ['reading', 'unsure'],
  },
  // Not "highest": the region with the highest sales is not the one with the largest single sale.
  { sql: 'MAX', english: ['maximum _', 'max _'], chinese: ['_最大值', '_的最大值'], bareFor: ['reading'] },
  { sql: 'MIN', english: ['minimum _', 'min _'], chinese: ['_最小值', '_的最小值'], bareFor: ['reading'] },
];

const currencyColumn = /^(currency|currency code|ccy|币种|币别|货币)$/;
const counted = /\b(quantity|qty|units|count)\b|[数量]$/;

/** The metrics of one table: four for each of `measures`, and a count of its rows. */
export function draftMetrics(table: Table, measures: readonly Column[], dialect: Dialect): Draft[] {
  const headings = new Set(table.columns.flatMap((column) => spoken(column, table)).map((name) => name.toLowerCase()));
  // A column headed "total cost" keeps that name from the total of the column "cost".
  const free = (names: readonly string[]): string[] => names.filter((name) => !headings.has(name.toLowerCase()));
  // Money in several currencies cannot be added, and the schema does not show how many there are.
  const hasCurrencies = table.columns.some(({ name }) => currencyColumn.test(wordsOf(name)));
  const safe = measures.filter((column) => !hasCurrencies || unitOf(column) || counted.test(wordsOf(column.name)));

  const drafts = safe.flatMap((column) => {
    const role = numberRole(column);
    const words = spoken(column, table);
    return aggregates.map(({ sql, english, chinese, bareFor }): Draft => {
      const forms = /\p{Script=Han}/u.test(column.name) ? [...chinese, ...english] : [...english, ...chinese];
      const names = free(forms.flatMap((form) => words.map((word) => form.split('_').join(word))));
      const bare = bareFor.includes(role) ? words : [];
      const isDefault = role === 'amount' && sql === 'SUM';
      return {
        key: isDefault ? column.name : `${sql.toLowerCase()}_${column.name}`,
        names: isDefault ? bare : [...names, ...bare],
        sql: `${sql}(${writeName(column.name, dialect)})`,
        column: column.name,
        timeless: role !== 'reading' && sql !== 'SUM',
        ...styleOf(unitOf(column)),
      };
    });
  });
  const rows = free(['row count', 'number of rows', 'record count', '记录数', '行数', '条数']);
  return [...drafts, { key: 'row_count', names: rows, sql: 'COUNT(*)', format: 'number' }];
}

/** What people call a column. Its whole heading comes first, since "(万元)" must show on the card. */
export function spoken({ name }: Column, table: Table): string[] {
  const short = withoutUnit(name);
  // "q_2" is a heading of its own, unless there is a "q" that it repeats.
  const isNumbered = /_\d$/.test(name) && !table.columns.some((other) => other.name === name.slice(0, -2));
  const words = [name, ...(isNumbered ? [] : [short])].map((each) => each.replace(/(?<=.)_+(?=.)/g, ' '));
  return [...new Set([...words, ...words.map((each) => each.replace(/([a-z])([A-Z])/g, '$1 $2'))])];
}

function styleOf(unit: string | undefined): Pick<Draft, 'format' | 'unit'> {
  if (unit === '%') return { format: 'percent' };
  return { format: unit && /\p{Sc}|^[A-Z]{3}$/u.test(unit) ? 'currency' : 'number', unit };
}
