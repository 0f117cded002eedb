import pluralize from 'pluralize';
import { columnsIn } from '../../guard/columns-in.js';
import { wordsOf } from '../../results/column-names.js';
import type { TableDraft } from '../draft/draft.js';
import type { MetricCandidate } from '../draft/naming.js';
import { qualified } from '../draft/subject.js';
import { isIncidental } from '../draft/timing.js';
import { decline } from '../lookup.js';
import { type Conversion, carry, dimensionNames, type Omission } from './conversion.js';
import type { Member } from './cube-files.js';
import { dimensionSql, measureSql, type Scope } from './cube-members.js';
import type { Reads } from './cube-policies.js';
import { requireTrueDivision, timeColumn } from './sql.js';

interface ConvertedCube extends Pick<Conversion, 'metrics' | 'dimensions' | 'omissions'> {
  readonly table: string;
  readonly entry: TableDraft;
  readonly reads: Reads;
}

export function convertCube(scope: Scope, isShown: (member: Member) => boolean): ConvertedCube {
  const { cube, target } = scope;
  const { table } = cube;
  const noun = pluralize.singular(wordsOf(cube.name));
  const omissions: Omission[] = [];
  const reads = new Map<string, string[]>();
  /** `convert` gives the result, and the SQL that it is made of. */
  function each<T>(
    kind: string,
    members: readonly Member[],
    convert: (member: Member) => [T, ...string[]],
  ): (T & { what: string })[] {
    return members.flatMap((member) => {
      const what = `${kind} ${cube.name}.${member.name}`;
      const converted = carry(omissions, what, () => {
        const [result, ...sql] = isShown(member) ? convert(member) : decline('It is not public.');
        const mentions = sql.filter(Boolean).flatMap((text) => columnsIn(text, target.dialect.grammar));
        reads.set(
          member.name,
          mentions.flatMap((mention) => (mention.table ? [] : mention.column)),
        );
        return [{ ...result, what }];
      });
      return converted ?? [];
    });
  }

  const metrics = each('measure', cube.measures, (measure) => {
    const { sql, filter } = measureSql(measure, scope);
    requireTrueDivision(sql, table, target);
    const entry = { description: measure.description?.trim(), table, sql, filter, ...styleOf(measure, sql) };
    return [{ ...measureNames(measure, noun), entry }, sql, filter];
  });
  // Cube hides a primary key unless told otherwise.
  const groupings = cube.dimensions.filter(
    (member) => member.type !== 'time' && (!member.primary_key || member.public),
  );
  const dimensions = each('dimension', groupings, (dimension) => {
    const sql = dimensionSql(dimension, scope);
    return [
      {
        ...dimensionNames(dimension.name, dimension.title, noun),
        entry: { description: dimension.description?.trim(), table, sql },
      },
      sql,
    ];
  });
  const times = cube.dimensions.filter(({ type }) => type === 'time');
  const likely = times.length > 1 ? times.filter(({ name }) => !isIncidental(wordsOf(name))) : times;
  const [time] = each('dimension', times, (dimension) => {
    if (likely.length !== 1 || likely[0] !== dimension)
      decline(`Periods apply to one time for each table, and Cube does not say which. It is the \`time\` of ${table}.`);
    const sql = dimensionSql(dimension, scope);
    return [{ column: timeColumn(sql, target) ?? decline('It is an expression, and a time here is a column.') }, sql];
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

/** Every cube has a `count`, and several may have a `total_amount`. */
function measureNames({ name, title }: Member, noun: string): Omit<MetricCandidate, 'entry'> {
  const words = wordsOf(name);
  const full = qualified(noun, words);
  if (words === 'count')
    return {
      key: full,
      names: [title ?? [], `number of ${pluralize.plural(noun)}`].flat(),
      shortNames: /sale|payment|refund/.test(noun) ? [] : [pluralize.plural(noun)],
    };
  return { key: full, names: [title ?? [], full].flat(), shortNames: [words] };
}

/** A percent here is a fraction. Cube's are often multiplied by 100 already. */
function styleOf({ format }: Member, sql: string): MetricCandidate['entry'] {
  if (format === 'percent') return /\b100(\.0*)? ?\*|\* ?100(\.0*)?(?![\d.])/.test(sql) ? { unit: '%' } : { format };
  return format === 'currency' ? { format } : {};
}
