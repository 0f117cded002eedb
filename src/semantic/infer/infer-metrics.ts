import { parseColumnUnit } from '../../datasources/column-unit.js';
import type { Dialect } from '../../sql/dialect.js';
import type { Column, Table } from '../../sql/schema.js';
import { columnNameToWords } from '../../text/column-name-hints.js';
import { writeIdentifier } from '../compiler/sql/syntax/identifiers.js';
import type { Metric } from '../model.js';
import { guessNumberRole, type NumberRole, stripUnitSuffix } from './column-role.js';

export interface InferredMetric extends Pick<Metric, 'names' | 'format' | 'unit'> {
  readonly sql: string;
  readonly key: string;
  readonly column?: string;
  /**
   * The metric gets no time column, because "average sales per month" or "maximum sales by day" may mean each period's
   * total rather than single rows.
   */
  readonly timeless?: boolean;
}

interface AggregateTemplate {
  readonly sql: string;
  /** `_` stands for the column. The first in each language is the label. */
  readonly english: readonly string[];
  readonly chinese: readonly string[];
  /** For columns with these roles, the column name alone may mean this aggregate. */
  readonly defaultForRoles: readonly NumberRole[];
}

const aggregateTemplates: readonly AggregateTemplate[] = [
  {
    sql: 'SUM',
    english: ['total _', 'sum of _'],
    chinese: ['_合计', '总_', '_总和', '_总计'],
    defaultForRoles: ['amount', 'unsure'],
  },
  {
    sql: 'AVG',
    english: ['average _', 'avg _', 'mean _'],
    chinese: ['平均_', '_平均值', '_的平均值', '_均值'],
    defaultForRoles: ['reading', 'unsure'],
  },
  // Not "highest": the region with the highest sales is not the one with the largest single sale.
  { sql: 'MAX', english: ['maximum _', 'max _'], chinese: ['_最大值', '_的最大值'], defaultForRoles: ['reading'] },
  { sql: 'MIN', english: ['minimum _', 'min _'], chinese: ['_最小值', '_的最小值'], defaultForRoles: ['reading'] },
];

const currencyColumnPattern = /^(currency|currency code|ccy|币种|币别|货币)$/;
const quantityPattern = /\b(quantity|qty|units|count)\b|[数量]$/;

/** The metrics of one table: four for each of `measures`, and a count of its rows. */
export function inferTableMetrics(table: Table, measures: readonly Column[], dialect: Dialect): InferredMetric[] {
  const headings = new Set(
    table.columns.flatMap((column) => columnDisplayNames(column, table)).map((name) => name.toLowerCase()),
  );
  // If a column is named "total cost", the sum of the column "cost" does not get that name.
  const withoutColumnNames = (names: readonly string[]): string[] =>
    names.filter((name) => !headings.has(name.toLowerCase()));
  // Money in several currencies cannot be added, and the schema does not show how many there are.
  const hasCurrencies = table.columns.some(({ name }) => currencyColumnPattern.test(columnNameToWords(name)));
  const safe = measures.filter(
    (column) => !hasCurrencies || parseColumnUnit(column) || quantityPattern.test(columnNameToWords(column.name)),
  );

  const metrics = safe.flatMap((column) => {
    const role = guessNumberRole(column);
    const words = columnDisplayNames(column, table);
    return aggregateTemplates.map(({ sql, english, chinese, defaultForRoles }): InferredMetric => {
      const forms = /\p{Script=Han}/u.test(column.name) ? [...chinese, ...english] : [...english, ...chinese];
      const names = withoutColumnNames(forms.flatMap((form) => words.map((word) => form.split('_').join(word))));
      const bare = defaultForRoles.includes(role) ? words : [];
      const isDefault = role === 'amount' && sql === 'SUM';
      return {
        key: isDefault ? column.name : `${sql.toLowerCase()}_${column.name}`,
        names: isDefault ? bare : [...names, ...bare],
        sql: `${sql}(${writeIdentifier(column.name, dialect)})`,
        column: column.name,
        timeless: role !== 'reading' && sql !== 'SUM',
        ...formatForUnit(parseColumnUnit(column)),
      };
    });
  });
  const rows = withoutColumnNames(['row count', 'number of rows', 'record count', '记录数', '行数', '条数']);
  return [...metrics, { key: 'row_count', names: rows, sql: 'COUNT(*)', format: 'number' }];
}

/** What people call a column. Its whole heading comes first, since "(万元)" must show on the card. */
export function columnDisplayNames({ name }: Column, table: Table): string[] {
  const short = stripUnitSuffix(name);
  // "q_2" is a name of its own, unless it is the duplicate of a column "q".
  const isNumbered = /_\d$/.test(name) && !table.columns.some((other) => other.name === name.slice(0, -2));
  const words = [name, ...(isNumbered ? [] : [short])].map((each) => each.replace(/(?<=.)_+(?=.)/g, ' '));
  return [...new Set([...words, ...words.map((each) => each.replace(/([a-z])([A-Z])/g, '$1 $2'))])];
}

function formatForUnit(unit: string | undefined): Pick<InferredMetric, 'format' | 'unit'> {
  if (unit === '%') return { format: 'percent' };
  return { format: unit && /\p{Sc}|^[A-Z]{3}$/u.test(unit) ? 'currency' : 'number', unit };
}
