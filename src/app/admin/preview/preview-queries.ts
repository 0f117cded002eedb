import { getAgentAccessRules } from '../../../access/agent-rules.js';
import type { Grant } from '../../../access/grants/grant.js';
import type { Agent } from '../../../agent/agent.js';
import { inlineYaml } from '../../../base/config-file/yaml-file.js';
import { writeIdentifier, writeTableName } from '../../../semantic/compiler/sql/syntax/identifiers.js';
import { loadSemanticModel } from '../../../semantic/load/load-model.js';
import { detectTimeStorage } from '../../../semantic/load/time/detect-time-storage.js';
import type { SemanticModel } from '../../../semantic/model.js';
import type { MetricQuery } from '../../../semantic/queries/metric-query.js';
import { compilerFor } from '../../../semantic/queries/query-compilers.js';
import { requireTable } from '../../../semantic/schema-lookup.js';
import { qualifiedTableName } from '../../../sql/names.js';
import type { Result } from '../../../sql/result.js';
import type { ColumnRef, Join } from '../../../sql/schema.js';
import type { Calendar } from '../../../text/periods/period.js';
import type { Config } from '../../config/config.js';
import { unrestrictedReader } from '../../drafting/verify-model.js';
import { groupAttributeValues } from '../try-setting-changes.js';

export interface PreviewQuery {
  readonly sql: string;
  /** Gives the driver's rows their names and formats. */
  finish?(result: Result): Result;
}

const maxPickerValues = 100;

/** Loads a semantic model that is not saved yet. Throws a `ConfigError`. */
export function loadDraftModel({ schema, datasource }: Agent, text: string): Promise<SemanticModel> {
  const declared = loadSemanticModel(inlineYaml('semantic', text), schema, datasource.dialect);
  return detectTimeStorage(declared, unrestrictedReader(datasource, schema, declared));
}

export function metricPreviewQuery(
  { schema, datasource: { dialect, timezone } }: Agent,
  model: SemanticModel,
  calendar: Calendar,
  query: MetricQuery,
): PreviewQuery {
  const context = { model, schema, dialect, calendar, dataTimezone: timezone };
  const { fetchSql, finish } = compilerFor({ kind: 'metric', query }).compile(query, context);
  return { sql: fetchSql, finish };
}

/** Counts the rows on the join's many side, and those of them that find a row. */
export function joinPreviewQuery({ schema, datasource: { dialect } }: Agent, join: Join): PreviewQuery {
  const [from, to] = [join.from, join.to].map((name) =>
    writeTableName(requireTable(schema, name), { schema, dialect }),
  );
  const targets = join.references.map((name) => `b.${writeIdentifier(name, dialect)}`);
  const on = join.columns.map((name, at) => `a.${writeIdentifier(name, dialect)} = ${targets[at]}`).join(' AND ');
  const matched = `count(${targets[0]}) AS matched_rows`;
  return { sql: `SELECT count(*) AS all_rows, ${matched}\nFROM ${from} a\nLEFT JOIN ${to} b ON ${on}` };
}

/** Counts the rows that each rule lets through. A rule whose values differ from person to person is left out. */
export function rowRulePreviewQueries(
  { schema, model, datasource: { dialect } }: Agent,
  grant: Grant,
  config: Config,
): (PreviewQuery & { readonly table: string })[] {
  const valuesOf = groupAttributeValues(grant, config);
  return [...getAgentAccessRules(schema, model, dialect).resolveGrant(grant).rules]
    .filter(([, { attributes }]) => attributes.every((attribute) => valuesOf(attribute).length > 0))
    .map(([table, rule]) => ({
      table: table.name,
      sql: `SELECT count(*) AS all_rows, count(CASE WHEN ${rule.bind(valuesOf)} THEN 1 END) AS matched_rows\nFROM ${qualifiedTableName(table, dialect)}`,
    }));
}

/** A column's most frequent values, each with its number of rows. */
export function storedValuesSql({ schema, datasource: { dialect } }: Agent, { table, column }: ColumnRef): string {
  const name = writeIdentifier(column, dialect);
  const from = writeTableName(requireTable(schema, table), { schema, dialect });
  return `SELECT ${name}, count(*) AS all_rows FROM ${from} GROUP BY ${name} ORDER BY count(*) DESC, ${name} ${dialect.limitClause(maxPickerValues)}`;
}
