import { ignoreProblem } from '../../base/problem.js';
import { filterByKind, type QuestionToken } from '../../matcher/questions/tokens/token.js';
import { findColumnMeaning, plainAggregateColumn, plainColumnOf } from '../../semantic/column-meaning.js';
import type { SchemaWithDialect } from '../../semantic/expression.js';
import { metricParts } from '../../semantic/metrics/metric-parts.js';
import type { Metric, SemanticModel } from '../../semantic/model.js';
import { findTableModel } from '../../semantic/model-lookup.js';
import { requireTable } from '../../semantic/schema-lookup.js';
import type { SqlGrammar } from '../../sql/grammar.js';
import { parseSqlExpression } from '../../sql/parser/parse.js';
import { tokenizeSql } from '../../sql/parser/tokens.js';
import { conjuncts } from '../../sql/tree.js';
import type { ProposedMetric } from './proposal.js';
import type { SqlAggregate } from './sql-aggregate.js';

/** A model's SQL as a metric, and what the question added to that metric. */
export interface SqlMetric {
  readonly definition: Omit<ProposedMetric, 'names'>;
  /** Equal for two definitions that differ only in spacing, case, quotes or the order of conditions. */
  readonly key: string;
  readonly alias?: string;
  readonly filteredBy: readonly string[];
  readonly hasPeriod: boolean;
  readonly groupCount: number;
}

/** A condition on a value that the question names belongs to the question. Every other belongs to the metric. */
export function toSqlMetric(
  { table, sql, alias, conditions, time, groupCount }: SqlAggregate,
  tokens: readonly QuestionToken[],
  view: SchemaWithDialect & { readonly model: SemanticModel },
): SqlMetric | undefined {
  const { model, schema, dialect } = view;
  // A sum over snapshots counts each thing once for every day.
  if (metricParts(model.metrics).some((part) => part.table === table && part.timeRule.kind === 'last'))
    return undefined;
  const named = filterByKind(tokens, 'value').map(({ dimension }) => dimension);
  const filteredBy = new Set<string>();
  const kept: string[] = [];
  for (const { sql, columns } of conditions) {
    // The guard applies a table's own filter to every query.
    const tableFilter = findTableModel(model, columns[0]?.table ?? '')?.filter ?? '';
    if (splitConditions(tableFilter, dialect.grammar).includes(normalizeSql(sql, dialect.grammar))) continue;
    const asked = named.find((dimension) => {
      const own = plainColumnOf(dimension);
      return columns.length > 0 && columns.every((each) => each.table === own?.table && each.column === own.column);
    });
    if (asked) filteredBy.add(asked.name);
    else if (columns.some((each) => each.table !== table)) return undefined;
    else kept.push(sql);
  }
  const tableTime = findTableModel(model, table)?.time;
  const hasOwnTime = time && !(time.table === tableTime?.table && time.column === tableTime.column);
  if (hasOwnTime && time.table !== table) return undefined;

  // Free SQL is shown with its column's scale, but a metric's `sql` must apply that itself.
  const plain = plainAggregateColumn(sql);
  const column = plain && requireTable(schema, table).columns.find(({ name }) => name === plain.column);
  const meaning = column && findColumnMeaning(model, requireTable(schema, table), column.name);
  const scaled = plain?.scale === 1 && (meaning?.scale ?? 1) !== 1 ? `${sql} * ${meaning?.scale}` : sql;
  const definition = {
    table,
    sql: scaled,
    filter: kept.join(' AND ') || undefined,
    time: hasOwnTime ? time.column : undefined,
    format: meaning?.format,
    unit: meaning?.unit,
  };
  const key = definitionKey(definition, dialect.grammar);
  return { definition, key, alias, filteredBy: [...filteredBy], hasPeriod: time !== undefined, groupCount };
}

/** The `key` that SQL for this metric would have. Undefined if it is more than one aggregate over a period's rows. */
export function metricDefinitionKey(metric: Metric, model: SemanticModel, grammar: SqlGrammar): string | undefined {
  const [part] = metric.parts;
  if (!part || metric.formula || part.per || part.timeRule.kind !== 'within') return undefined;
  const tableTime = findTableModel(model, part.table)?.time;
  const time = part.time?.column === tableTime?.column ? undefined : part.time?.column;
  return definitionKey({ table: part.table, sql: part.sql, filter: part.filter, time }, grammar);
}

function definitionKey({ table, sql, filter = '', time }: SqlMetric['definition'], grammar: SqlGrammar): string {
  return JSON.stringify([table, normalizeSql(sql, grammar), splitConditions(filter, grammar), time]);
}

/** Only an AND that joins whole conditions lets them be put in order. */
function splitConditions(filter: string, grammar: SqlGrammar): string[] {
  const parsed = ignoreProblem(() => parseSqlExpression(filter, grammar));
  const parts = normalizeSql(filter, grammar).split(' and ');
  return parts.length === conjuncts(parsed?.expr).length ? parts.sort() : [parts.join(' and ')];
}

function normalizeSql(sql: string, grammar: SqlGrammar): string {
  return tokenizeSql(sql, grammar)
    .map(({ kind, text, value }) => (kind === 'string' ? text : value.toLowerCase()))
    .join(' ');
}
