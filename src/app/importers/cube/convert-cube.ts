import pluralize from 'pluralize';
import { z } from 'zod';
import { findExpressionColumns } from '../../../sql/expression-columns.js';
import { columnNameToWords } from '../../../text/column-name-hints.js';
import type { TableDraft } from '../../drafting/model-draft.js';
import type { MetricCandidate } from '../../drafting/naming.js';
import { prefixWithNoun } from '../../drafting/profiling/sampled-table.js';
import { isHousekeepingTime } from '../../drafting/profiling/table-timing.js';
import {
  cannotImport,
  convertOrOmit,
  type ImportConversion,
  type ImportOmission,
  importedDimensionNames,
} from '../conversion.js';
import { asTimeColumnName, requireTrueDivision } from '../imported-sql.js';
import type { CubeMember } from './cube-files.js';
import { type CubeScope, cubeDimensionSql, cubeMeasureSql } from './cube-members.js';
import type { ColumnsByMember } from './cube-policies.js';

interface ConvertedCube extends Pick<ImportConversion, 'metrics' | 'dimensions' | 'omissions'> {
  readonly table: string;
  readonly entry: TableDraft;
  readonly reads: ColumnsByMember;
}

export function convertCube(scope: CubeScope, isShown: (member: CubeMember) => boolean): ConvertedCube {
  const { cube, target } = scope;
  const { table } = cube;
  const noun = pluralize.singular(columnNameToWords(cube.name));
  const omissions: ImportOmission[] = [];
  const reads = new Map<string, string[]>();
  /** `convert` gives the result, and the SQL that it is made of. */
  function convertMembers<T>(
    kind: string,
    members: readonly CubeMember[],
    convert: (member: CubeMember) => [T, ...string[]],
  ): (T & { what: string })[] {
    return members.flatMap((member) => {
      const what = `${kind} ${cube.name}.${member.name}`;
      const converted = convertOrOmit(omissions, what, () => {
        const [result, ...sql] = isShown(member) ? convert(member) : cannotImport('It is not public.');
        const mentions = sql.filter(Boolean).flatMap((text) => findExpressionColumns(text, target.dialect.grammar));
        reads.set(
          member.name,
          mentions.flatMap((mention) => (mention.table ? [] : mention.column)),
        );
        return [{ ...result, what }];
      });
      return converted ?? [];
    });
  }

  // Cube hides a primary key unless told otherwise.
  const groupings = cube.dimensions.filter(
    (member) => member.type !== 'time' && (!member.primary_key || member.public),
  );
  const dimensions = convertMembers('dimension', groupings, (dimension) => {
    const sql = cubeDimensionSql(dimension, scope);
    return [
      {
        ...importedDimensionNames(dimension.name, dimension.title, noun),
        entry: { description: dimension.description?.trim(), table, sql },
      },
      sql,
    ];
  });
  const times = cube.dimensions.filter(({ type }) => type === 'time');
  const likely = times.length > 1 ? times.filter(({ name }) => !isHousekeepingTime(columnNameToWords(name))) : times;
  const [time] = convertMembers('dimension', times, (dimension) => {
    if (likely.length !== 1 || likely[0] !== dimension)
      cannotImport(
        `Periods apply to one time for each table, and Cube does not say which. It is the \`time\` of ${table}.`,
      );
    const sql = cubeDimensionSql(dimension, scope);
    return [
      {
        column: asTimeColumnName(sql, target) ?? cannotImport('It is an expression, and a time here is a column.'),
      },
      sql,
    ];
  });
  const metrics = convertMembers('measure', cube.measures, (measure) => {
    const toDate = isTotalToDate(measure);
    const { sql, filter } = cubeMeasureSql(toDate ? { ...measure, rolling_window: false } : measure, scope);
    const between = toDate ? [time?.column ?? cannotImport('Its cube has no one time to add up along.')] : undefined;
    requireTrueDivision(sql, table, target);
    const entry = {
      description: measure.description?.trim(),
      table,
      sql,
      filter,
      between,
      ...measureFormat(measure, sql),
    };
    return [{ ...measureNames(measure, noun), entry }, sql, filter];
  });

  const others = [
    ['segment', cube.segments, 'Write it as the filter of a metric, or as a term.'],
    ['hierarchy', cube.hierarchies, 'Its levels are plain dimensions here.'],
    ['pre-aggregation', cube.pre_aggregations, 'Queries go to the table itself.'],
  ] as const;
  for (const [kind, things, why] of others)
    omissions.push(...things.map(({ name }) => ({ what: `${kind} ${cube.name}.${name}`, why })));
  const entry = { names: [noun, cube.title ?? []].flat(), description: cube.description?.trim(), time: time?.column };
  return { table, entry, metrics, dimensions, omissions, reads };
}

/** A window with no start that ends with the period: every row up to a date. */
function isTotalToDate({ rolling_window: window }: CubeMember): boolean {
  return z.strictObject({ trailing: z.literal('unbounded'), offset: z.literal('end').optional() }).safeParse(window)
    .success;
}

/** Every cube has a `count`, and several may have a `total_amount`. */
function measureNames({ name, title }: CubeMember, noun: string): Omit<MetricCandidate, 'entry'> {
  const words = columnNameToWords(name);
  const full = prefixWithNoun(noun, words);
  if (words === 'count')
    return {
      key: full,
      names: [title ?? [], `number of ${pluralize.plural(noun)}`].flat(),
      shortNames: /sale|payment|refund/.test(noun) ? [] : [pluralize.plural(noun)],
    };
  return { key: full, names: [title ?? [], full].flat(), shortNames: [words] };
}

/** A percent here is a fraction. Cube's are often multiplied by 100 already. */
function measureFormat({ format }: CubeMember, sql: string): MetricCandidate['entry'] {
  if (format === 'percent') return /\b100(\.0*)? ?\*|\* ?100(\.0*)?(?![\d.])/.test(sql) ? { unit: '%' } : { format };
  return format === 'currency' ? { format } : {};
}
