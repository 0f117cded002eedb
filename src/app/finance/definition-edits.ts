import type { YamlEdit } from '../../base/config-file/edit-yaml.js';
import { type CheckEntry, metricPartKeys } from '../../semantic/load/model-file.js';
import { phraseKey } from '../../text/atoms.js';
import { type SemanticModelContent, writtenTableName } from '../admin/edit-setting.js';
import { withoutStatusCaution } from '../drafting/draft-metrics.js';
import { revenueNames } from '../drafting/draft-revenue.js';
import type { FoundDefinition, TableSum } from './definition.js';
import type { DayRange } from './model-reader.js';
import { isSamePeriod, type TrustedFigure } from './trusted-figure.js';

export interface DefinitionChoice {
  /** The metric's key. A new one is added under this name. */
  readonly metric: string;
  /** Left out, the metric stays as it is. */
  readonly definition?: FoundDefinition;
  readonly figures: readonly TrustedFigure[];
}

type SectionEntries = Readonly<Record<string, Readonly<Record<string, unknown>> | undefined>>;

/** The first in each language becomes the label. */
const financeRevenueNames = [...new Set(['revenue', '营收', '收入', '营业收入', ...revenueNames])];

/** The edits that write a definition into a model, and keep its figures as checks. */
export function definitionEdits(model: SemanticModelContent, choice: DefinitionChoice): YamlEdit[] {
  const { metric, definition, figures } = choice;
  const key = entriesOf(model, 'metrics')[metric] ? metric : metric.toLowerCase().replace(/[^\p{L}\p{N}]+/gu, '_');
  const checks = figures.map(({ from, to, equals }) => ({ metric: key, from, to, equals }));
  return [
    ...(definition
      ? [...liftFilters(model, definition.liftedFilters), ...defineMetric(model, key, metric, definition)]
      : []),
    { path: ['checks'], value: [...otherChecks(model, key, figures), ...checks] },
  ];
}

export function removeCheckEdits(model: SemanticModelContent, metric: string, days: DayRange): YamlEdit[] {
  const kept = otherChecks(model, metric, [days]);
  return [{ path: ['checks'], value: kept.length > 0 ? kept : undefined }];
}

function otherChecks(model: SemanticModelContent, metric: string, periods: readonly DayRange[]): CheckEntry[] {
  return ((model.checks ?? []) as CheckEntry[]).filter(
    (check) => check.metric !== metric || !periods.some((days) => isSamePeriod(days, check)),
  );
}

/** A sum from two tables becomes a formula over two metrics of its own. */
function defineMetric(model: SemanticModelContent, key: string, name: string, definition: FoundDefinition): YamlEdit[] {
  const { adjustment } = definition;
  // The description was that of the old definition, and would mislead people and the language model.
  const outdated: readonly string[] = [...metricPartKeys, 'formula', 'description'];
  const stored = entriesOf(model, 'metrics')[key];
  const entry = stored ? withPlainNames(model, key, stored) : newMetricEntry(model, name, definition);
  const kept = Object.fromEntries(Object.entries(entry).filter(([field]) => !outdated.includes(field)));
  const fieldsOf = ({ table, sql, filter, time }: TableSum): object => ({
    table,
    sql,
    filter,
    time: entriesOf(model, 'tables')[writtenTableName(model, table)]?.time === time ? undefined : time,
  });
  const [mainKey, otherKey] = [`${key}_unadjusted`, `${key}_adjustment`];
  const set = (metric: string, value: object | undefined): YamlEdit => ({ path: ['metrics', metric], value });
  if (adjustment) {
    const style = { format: entry.format, unit: entry.unit };
    return [
      set(key, { ...kept, formula: `${mainKey} ${adjustment.sign} ${otherKey}` }),
      set(mainKey, { ...fieldsOf(definition), ...style }),
      set(otherKey, { ...fieldsOf(adjustment), ...style }),
    ];
  }
  const rest = JSON.stringify({ ...model, metrics: { ...entriesOf(model, 'metrics'), [key]: kept } });
  const unused = [mainKey, otherKey].filter((each) => rest.split(each).length === 2);
  return [set(key, { ...kept, ...fieldsOf(definition) }), ...unused.map((each) => set(each, undefined))];
}

/** Revenue gets its other usual names, where nothing has them. Money has the currency of the columns that are summed. */
function newMetricEntry(model: SemanticModelContent, name: string, { table, sql }: TableSum): Record<string, unknown> {
  const taken = listTakenNames(model);
  const isRevenue = financeRevenueNames.some((each) => phraseKey(each) === phraseKey(name));
  const others = financeRevenueNames.filter((each) => ![phraseKey(name), ...taken].includes(phraseKey(each)));
  const names = [name, ...(isRevenue ? others : [])];
  if (/^count\(/i.test(sql)) return { names };
  const notes = (entriesOf(model, 'tables')[writtenTableName(model, table)]?.columns ?? {}) as SectionEntries;
  const summed = (sql.match(/[\p{L}\p{N}_]+/gu) ?? []).flatMap((word) => (notes[word]?.unit ? [notes[word]] : []));
  const [unit, otherUnit] = new Set(summed.map((note) => note?.unit));
  const isMoney = summed.every((note) => note?.format === 'currency');
  return { names, format: isMoney ? 'currency' : undefined, unit: otherUnit ? undefined : unit };
}

/** Once it is settled which statuses count, "orders in any status" would be a wrong label. */
function withPlainNames(
  model: SemanticModelContent,
  key: string,
  entry: Readonly<Record<string, unknown>>,
): Readonly<Record<string, unknown>> {
  if (!Array.isArray(entry.names)) return entry;
  const taken = listTakenNames(model, key);
  const names = entry.names.map(String).flatMap((name) => {
    const plain = withoutStatusCaution(name);
    return plain === name || !taken.includes(phraseKey(plain)) ? plain : [];
  });
  return { ...entry, names: names.length > 0 ? names : undefined };
}

function listTakenNames(model: SemanticModelContent, exceptBy?: string): string[] {
  return Object.entries({ ...entriesOf(model, 'metrics'), ...entriesOf(model, 'dimensions') })
    .flatMap(([key, entry]) => (key === exceptBy ? [] : [key, entry?.names ?? []].flat()))
    .map((each) => phraseKey(String(each)));
}

/** A table's own metrics keep the condition, so that a count of members still leaves out the deleted ones. */
function liftFilters(model: SemanticModelContent, tables: readonly string[]): YamlEdit[] {
  return tables.flatMap((table) => {
    const key = writtenTableName(model, table);
    const { filter: condition, ...rest } = entriesOf(model, 'tables')[key] ?? {};
    const moved = Object.entries(entriesOf(model, 'metrics')).flatMap(([name, metric]) =>
      condition && metric?.table && writtenTableName(model, String(metric.table)) === key
        ? {
            path: ['metrics', name, 'filter'],
            value: metric.filter ? `(${metric.filter}) AND (${condition})` : condition,
          }
        : [],
    );
    return [{ path: ['tables', key], value: Object.keys(rest).length > 0 ? rest : undefined }, ...moved];
  });
}

function entriesOf(model: SemanticModelContent, section: 'tables' | 'metrics' | 'dimensions'): SectionEntries {
  return (model[section] ?? {}) as SectionEntries;
}
