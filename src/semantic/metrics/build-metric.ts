import type { Column } from '../../sql/schema.js';
import {
  type ModelExpression,
  parseModelExpression,
  referencedColumns,
  type SchemaWithDialect,
} from '../expression.js';
import type { Metric, MetricPart, MetricTraits, NamedDefinition, TimeRule } from '../model.js';
import { columnByRef, distinctColumns } from '../schema-lookup.js';
import {
  type Additivity,
  combineAdditivity,
  expressionAdditivity,
  minMaxColumn,
  summedTimeColumn,
} from './aggregate.js';
import { type Formula, formulaMetricNames } from './formula.js';
import { isAveragedByDay } from './metric-capabilities.js';
import { combineNatures, expressionNature, type TermNature } from './metric-nature.js';
import { metricParts } from './metric-parts.js';

/** What a metric has however it is defined. */
export type MetricHeading = Omit<Metric, keyof MetricTraits | 'parts' | 'arithmetic' | 'uses' | 'reads'>;
export type PartDefinition = Omit<MetricPart, keyof MetricTraits | keyof NamedDefinition> & Pick<MetricPart, 'reads'>;

type AggregateTraits = Pick<MetricTraits, 'nature' | 'additivity' | 'valueColumn' | 'exactDecimals'>;

/** Enough decimals for any currency, and few enough to remove floating-point error. */
const minDecimals = 6;

/** A metric that is one aggregate over a table. `key` is that table's key. */
export function buildTableMetric(
  heading: MetricHeading,
  definition: PartDefinition,
  key: readonly string[],
  source: SchemaWithDialect,
): Metric {
  const { name, names, alias } = heading;
  const { table, sql, timeRule, reads, per } = definition;
  const expression = parseModelExpression(sql, table, source);
  const valueColumn = nonNumericColumn(expression, source);
  const additivity = valueColumn
    ? 'other'
    : expressionAdditivity(expression, (ref) => ref.table === table && key.length === 1 && key[0] === ref.column);
  const aggregate: AggregateTraits = {
    nature: expressionNature(expression),
    additivity: additivity === 'constant' ? 'other' : additivity,
    valueColumn,
    exactDecimals: additivity === 'sum' ? exactDecimals([definition], heading, source) : undefined,
  };
  const traits = traitsUnder(timeRule, per ? { nature: 'distinct', additivity: 'count' } : aggregate);
  const parts = [
    {
      name,
      names,
      ...(alias && { alias }),
      ...definition,
      ...traits,
      per: per && { ...per, exactDecimals: aggregate.exactDecimals },
    },
  ];
  return { ...heading, ...traits, reads, parts, arithmetic: { kind: 'metric', name }, uses: [] };
}

/** How an aggregate behaves once a time rule picks its rows. */
export function traitsUnder(
  { kind }: TimeRule,
  { nature, additivity, valueColumn, exactDecimals }: AggregateTraits,
): MetricTraits {
  const isLevel = kind === 'last' || kind === 'open';
  const isAmount = nature === 'sum' || nature === 'count' || nature === 'distinct';
  return {
    nature: isAmount && isLevel ? 'balance' : nature,
    additivity,
    addsOverTime: additivity === 'sum' && kind === 'within',
    isLevel,
    // With no snapshot, a balance is unknown.
    isZeroWhenEmpty: additivity !== 'other' && kind !== 'last',
    valueColumn,
    exactDecimals: kind === 'average' ? undefined : exactDecimals,
  };
}

/** The metric over other parts, which stand in the order of its own. It adds up only as far as they all do. */
export function withOtherParts(metric: Metric, parts: readonly MetricPart[]): Metric {
  const weakest = (['other', 'count'] as const).find((each) =>
    [metric, ...parts].some(({ additivity }) => additivity === each),
  );
  const isAveraged = parts.some(isAveragedByDay);
  const rename = (node: Formula): Formula => {
    if (node.kind === 'number') return node;
    if (node.kind !== 'metric')
      return {
        ...node,
        left: rename(node.left),
        right: rename(node.right),
        ...(isAveraged && { exactDecimals: undefined }),
      };
    return { ...node, name: parts[metric.parts.findIndex(({ name }) => name === node.name)]?.name ?? node.name };
  };
  return {
    ...metric,
    additivity: weakest ?? 'sum',
    addsOverTime: metric.addsOverTime && parts.every((part) => part.addsOverTime),
    parts,
    arithmetic: rename(metric.arithmetic),
  };
}

/** A metric that is arithmetic over others, which `find` gives by name. */
export function buildFormulaMetric(
  heading: MetricHeading,
  formula: Formula,
  find: (name: string) => Metric,
  source: SchemaWithDialect,
): Metric {
  const used = formulaMetricNames(formula).map(find);
  const parts = metricParts(used);
  const nature = formulaNature(formula, find);
  const additivity = formulaAdditivity(formula, find);
  const decimals =
    additivity === 'sum' && parts.every(({ timeRule }) => timeRule.kind !== 'average')
      ? exactDecimals(parts, heading, source)
      : undefined;
  const expand = (node: Formula): Formula => {
    if (node.kind === 'number') return node;
    if (node.kind === 'metric') return find(node.name).arithmetic;
    return {
      ...node,
      left: expand(node.left),
      right: expand(node.right),
      ...(node === formula && { exactDecimals: decimals }),
    };
  };
  return {
    ...heading,
    reads: distinctColumns(parts.flatMap(({ reads }) => reads)),
    nature: nature === 'constant' ? undefined : nature,
    additivity: additivity === 'constant' ? 'other' : additivity,
    addsOverTime: additivity === 'sum' && parts.every((part) => part.addsOverTime),
    isLevel: parts.every((part) => part.isLevel),
    isZeroWhenEmpty: additivity !== 'other' && parts.every((part) => part.isZeroWhenEmpty),
    exactDecimals: decimals,
    parts,
    arithmetic: expand(formula),
    uses: [...new Set([...used.map(({ name }) => name), ...used.flatMap(({ uses }) => uses)])],
  };
}

function formulaNature(formula: Formula, find: (name: string) => Metric): TermNature {
  if (formula.kind === 'number') return 'constant';
  if (formula.kind === 'metric') return find(formula.name).nature;
  return combineNatures(formula.kind, formulaNature(formula.left, find), formulaNature(formula.right, find));
}

function formulaAdditivity(formula: Formula, find: (name: string) => Metric): Additivity {
  if (formula.kind === 'number') return 'constant';
  if (formula.kind === 'metric') return find(formula.name).additivity;
  const right = formulaAdditivity(formula.right, find);
  const isSign = formula.left.kind === 'number' && Number(formula.left.text) === 0;
  return isSign ? right : combineAdditivity(formula.kind, formulaAdditivity(formula.left, find), right);
}

function nonNumericColumn(expression: ModelExpression, { schema }: SchemaWithDialect): Column | undefined {
  const picked = minMaxColumn(expression);
  const column = picked ? columnByRef(schema, picked) : summedTimeColumn(expression, schema);
  return column?.type === 'number' ? undefined : column;
}

function exactDecimals(
  parts: readonly PartDefinition[],
  { format }: MetricHeading,
  source: SchemaWithDialect,
): number | undefined {
  if (!source.dialect.hasDynamicTypes) return undefined;
  const scales = parts
    .flatMap(({ sql, table }) => referencedColumns(parseModelExpression(sql, table, source)))
    .map((ref) => columnByRef(source.schema, ref).nativeType)
    .filter((type) => /^(dec|num|money)/.test(type))
    .map((type) => Number(/,\s*(\d+)/.exec(type)?.[1] ?? 0));
  if (scales.length === 0 && format !== 'currency') return undefined;
  // A product has the decimals of both its factors.
  const [widest = 0, second = 0] = scales.sort((a, b) => b - a);
  return Math.max(minDecimals, widest + second);
}
