import type { DataReader } from '../../access/access.js';
import type { DataBriefing, RecallResult } from '../../catalog/recall/recall-result.js';
import { dimensionDefinitionText, partDefinitionText } from '../../semantic/metrics/metric-definition.js';
import { ownPart } from '../../semantic/metrics/metric-parts.js';
import type { Dimension, Metric, NamedDefinition } from '../../semantic/model.js';
import { findTableModel } from '../../semantic/model-lookup.js';
import { escapeUnseen } from './odd-names.js';
import { formatTableDdl } from './table-ddl.js';

const askerHint = '; for the asker\'s own ("my", 我), filter it with "op":"me"';

/** One line for each table and definition. Text from the database cannot start a new line. */
export function formatSchemaPrompt(
  briefing: DataBriefing,
  reader: DataReader,
  mentioned: RecallResult['mentioned'] = [],
): string {
  const { tables, metrics, dimensions, terms, examples } = briefing;
  const sections = {
    Tables: tables.map((table) => formatTableDdl(table, briefing, reader)),
    Metrics: metrics.map((metric) => formatMetric(metric, briefing, reader)),
    Dimensions: dimensions.map((dimension) => formatDimension(dimension, briefing)),
    Terms: terms.map(({ names, means }) => `${names.join(', ')}: ${means}`),
    'Verified examples': examples.map(
      ({ question, sql, askedOn }) =>
        `${question}${askedOn ? ` (asked on ${askedOn})` : ''} => ${sql.replace(/\s*\n\s*/g, '\n')}`,
    ),
    'Stored values that the question may name': mentioned.map(
      ({ table, column, dimension, value }) => `${column ? `${table}.${column}` : dimension}: ${JSON.stringify(value)}`,
    ),
  };
  return Object.entries(sections)
    .filter(([, lines]) => lines.length > 0)
    .map(([title, lines]) => `${title}:\n${lines.map((line) => escapeUnseen(line)).join('\n')}`)
    .join('\n');
}

function formatMetric(metric: Metric, { metrics }: DataBriefing, reader: DataReader): string {
  const { format, unit, better, target } = metric;
  return [
    `${formatNames(metric)} = ${formatMetricDefinition(metric, reader)}`,
    format === 'percent' ? 'a rate' : unit && `in ${unit}`,
    better && `${better} is better`,
    metrics.some(({ name }) => name === target) && `its target is ${target}`,
  ]
    .filter(Boolean)
    .join('; ');
}

function formatDimension(dimension: Dimension, { tables }: DataBriefing): string {
  const { table, via, values, person } = dimension;
  const showsVia = tables.some(
    ({ name, columns }) => name === via?.table && columns.some((column) => column.name === via.column),
  );
  const labels = Object.entries(values).map(([value, words]) => `; ${JSON.stringify(value)} = ${words.join('/')}`);
  return [
    `${formatNames(dimension)} = ${dimensionDefinitionText(dimension)} of ${table}`,
    showsVia ? `, joined by ${via?.table}.${via?.column}` : '',
    ...labels,
    person ? askerHint : '',
  ].join('');
}

/** Everything that SQL must follow to give the same value as the metric. */
function formatMetricDefinition(metric: Metric, { model }: DataReader): string {
  const part = ownPart(metric);
  if (!part) return metric.formula ?? '';
  const { table, filter, time, timeRule } = part;
  const defaultTime = findTableModel(model, table)?.time;
  return [
    partDefinitionText(part, ` of ${table}${filter ? ` where ${filter}` : ''}`),
    timeRule.kind !== 'open' &&
      time &&
      (time.table !== table || time.column !== defaultTime?.column) &&
      `, dated by ${time.table}.${time.column}`,
    timeRule.kind === 'last' && ", on a period's last day with data",
    timeRule.kind === 'open' && ", on a period's last day",
  ]
    .filter(Boolean)
    .join('');
}

function formatNames({ name, names, description }: NamedDefinition): string {
  const words = names.filter((word) => word.replaceAll(' ', '_') !== name);
  const about = [words.join(', '), description].filter(Boolean).join('; ');
  return about ? `${name} (${about})` : name;
}

export function toPromptJson(value: unknown): string {
  return escapeUnseen(JSON.stringify(value));
}
