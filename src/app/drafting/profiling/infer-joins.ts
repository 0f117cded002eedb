import { groupBy } from '../../../base/group-by.js';
import { memoize } from '../../../base/memoize.js';
import { keysMatch } from '../../../catalog/profile/profile-join.js';
import { suggestJoins } from '../../../catalog/profile/suggest-joins.js';
import { maxValueLength } from '../../../catalog/samples/sample-probes.js';
import { type ColumnRef, isEnforcedUnique, type Join } from '../../../sql/schema.js';
import {
  countMatches,
  countValues,
  type DataProbe,
  findValues,
  judgeUniqueness,
  type Uniqueness,
} from './data-probe.js';
import {
  canHoldKey,
  evidence,
  findKeyCandidates,
  type KeyCandidate,
  keyStem,
  scoreJoinNames,
  scoreKeyName,
} from './join-candidates.js';
import type { SampledField, SampledTable } from './sampled-table.js';

/** Two columns that someone has joined, in either order. */
export type JoinHint = readonly [ColumnRef, ColumnRef];

interface JoinCandidate extends KeyCandidate {
  readonly score: number;
}

interface ConfirmedJoin extends JoinCandidate {
  readonly uniqueness: Uniqueness;
  /** The share of the column's values that the key has. */
  readonly found: number;
}

const maxTriedValues = 200;
const maxCandidates = 6;

/** Finds undeclared joins that names, comments or hints suggest and the data confirms. */
export async function inferJoins(
  tables: readonly SampledTable[],
  hints: readonly JoinHint[],
  probe: DataProbe,
): Promise<Join[]> {
  const id = (...names: string[]): string => names.join('\0');
  const fields = tables.flatMap((owner) => owner.fields.map((key) => ({ owner, key })));
  const idOf = ({ owner, key }: KeyCandidate): string => id(owner.table.name, key.column.name);
  const byId = new Map(fields.map((each) => [idOf(each), each]));
  const keys = tables.flatMap(findKeyCandidates);
  const keyIds = new Set(keys.map(idOf));
  const pair = (from: ColumnRef, to: ColumnRef, score: number): { from: string; candidate: JoinCandidate }[] => {
    const target = byId.get(id(to.table, to.column));
    return target ? [{ from: id(from.table, from.column), candidate: { ...target, score } }] : [];
  };
  const suggested = groupBy(
    [
      ...hints
        .flatMap(([a, b]) => [pair(a, b, evidence.written), pair(b, a, evidence.written)].flat())
        .filter(
          ({ from, candidate }) =>
            from !== idOf(candidate) && pointsAt(byId.get(from), candidate, keyIds.has(idOf(candidate))),
        ),
      ...suggestJoins(tables.map(({ table }) => table)).flatMap(({ from, columns, to, references }) =>
        pair({ table: from, column: columns[0] ?? '' }, { table: to, column: references[0] ?? '' }, evidence.named),
      ),
    ],
    ({ from }) => from,
  );
  const uniquenessOf = memoize((owner: SampledTable) =>
    memoize(async ({ column }: SampledField): Promise<Uniqueness> => {
      if (isEnforcedUnique(owner.table, [column.name])) return 'unique';
      // Each partition may be a full copy of the table.
      return owner.table.partitioning ? 'repeats' : judgeUniqueness(owner.table, probe.columnSql(column.name), probe);
    }),
  );

  /** `namesakes` are the keys that columns of the same name in other tables point at. */
  async function findJoin(
    { owner: source, key: field }: KeyCandidate,
    namesakes?: readonly JoinCandidate[],
  ): Promise<Join[]> {
    const { table } = source;
    if (!canHoldKey(field) || table.foreignKeys.some(({ columns }) => columns.includes(field.column.name))) return [];
    const own = id(table.name, field.column.name);
    // A table's own key points elsewhere only if it is named after that table, as `user_id` is in `user_profiles`.
    const least = keyIds.has(own)
      ? Math.max(scoreKeyName(source, field), isEnforcedUnique(table, [field.column.name]) ? evidence.partlyNamed : 1) +
        0.5
      : 0;
    const named = keys.map((key) => ({ ...key, score: scoreJoinNames(source, field, key) }));
    const ranked = [...(suggested.get(own) ?? []).map(({ candidate }) => candidate), ...named]
      .filter(({ score, key }) => score > least && key.column.type === field.column.type)
      .sort((a, b) => b.score - a.score);
    const distinct = [...groupBy(ranked, idOf).values()].flatMap(([best]) => best ?? []);
    const hasNoClue = distinct.length === 0 && !keyIds.has(own);
    if (namesakes && !hasNoClue) return [];
    const candidates = hasNoClue ? (namesakes ?? findByValues(source, field, keys)) : distinct;
    if (candidates.length === 0) return [];

    const values = await readPointers(source, field, probe);
    for (const [score, rivals] of groupBy(candidates.slice(0, maxCandidates), ({ score }) => score)) {
      // If the table that it is named after lacks its values, a table that only fits its role is no better.
      if (score < evidence.abbreviated && (candidates[0]?.score ?? 0) >= evidence.partlyNamed) break;
      const confirmed = await Promise.all(
        rivals.map(async (each) =>
          confirm(source, field, values, each, await uniquenessOf(each.owner)(each.key), probe),
        ),
      );
      if (confirmed.flat().length === 0) continue;
      const best = chooseBest(source, values, confirmed.flat());
      if (!best) return [];
      return [
        {
          from: table.name,
          columns: [field.column.name],
          to: best.owner.table.name,
          references: [best.key.column.name],
        },
      ];
    }
    return [];
  }

  const firstFound = await Promise.all(fields.map(async (each) => ({ ...each, found: await findJoin(each) })));
  const byName = groupBy(firstFound, ({ key }) => key.column.name);
  // A comment or a query often explains a column in only one of the tables that have it.
  const findLikeNamesakes = async ({ owner, key }: KeyCandidate): Promise<Join[]> => {
    if (!keyStem(key)) return [];
    const targets = (byName.get(key.column.name) ?? []).flatMap(({ found }) =>
      found.flatMap(({ from, to, references }) => (from === to ? [] : (byId.get(id(to, ...references)) ?? []))),
    );
    const [target, rival] = new Set(targets);
    const fits = target && !rival && target.owner !== owner && target.key.column.type === key.column.type;
    return fits ? findJoin({ owner, key }, [{ ...target, score: evidence.indirect }]) : [];
  };
  const joins = (
    await Promise.all(firstFound.map((each) => (each.found.length > 0 ? each.found : findLikeNamesakes(each))))
  ).flat();
  // A table has one `key` in the model file, so only one undeclared column of it can be pointed at.
  const isDeclared = ({ to, references: [column = ''] }: Join): boolean =>
    tables.some(({ table }) => table.name === to && isEnforcedUnique(table, [column]));
  const undeclared = groupBy(
    joins.filter((join) => !isDeclared(join)),
    ({ to }) => to,
  );
  const keyOf = (table: string): string | undefined =>
    [...groupBy(undeclared.get(table) ?? [], ({ references }) => references[0])].sort(
      ([, a], [, b]) => b.length - a.length,
    )[0]?.[0];
  return joins.filter((join) => isDeclared(join) || keyOf(join.to) === join.references[0]);
}

/** A hint does not say which side is the key. If both could be, it is the one that is declared or named as one. */
function pointsAt(from: KeyCandidate | undefined, to: KeyCandidate, isLikelyKey: boolean): boolean {
  if (!from) return false;
  const [own, other] = [from, to].map(({ owner, key }) => isEnforcedUnique(owner.table, [key.column.name]));
  const isNamedAfterIt = scoreJoinNames(from.owner, from.key, to) > scoreJoinNames(to.owner, to.key, from);
  const repeats = ({ values }: SampledField): boolean => new Set(values).size < values.length;
  if (own) return Boolean(other) && isNamedAfterIt;
  return other || (repeats(from.key) ? isLikelyKey || !repeats(to.key) : isNamedAfterIt);
}

/** Codes and long numbers do not match by chance. Small whole numbers are in every key, so they prove nothing. */
function findByValues(source: SampledTable, field: SampledField, keys: readonly KeyCandidate[]): JoinCandidate[] {
  const values = [...new Set(field.values)];
  if (keyStem(field) === undefined || values.length < 3) return [];
  const isDistinctive = values.every((value) => (/^\d+$/.test(value) ? Number(value) > 100_000 : value.length > 2));
  if (!isDistinctive) return [];
  return keys.flatMap(({ owner, key }) => {
    if (owner === source || key.column.type !== field.column.type || keyStem(key) === undefined) return [];
    const shared = values.filter((value) => valueSet(key).has(value)).length;
    return shared >= 3 ? { owner, key, score: evidence.indirect } : [];
  });
}

const valueSet = memoize(({ values }: SampledField) => new Set(values));

/** The column's values with their numbers of rows, less those that stand for "none". */
async function readPointers(source: SampledTable, field: SampledField, probe: DataProbe): Promise<Map<string, number>> {
  const counts =
    field.values.length > 0
      ? [...groupBy(field.values, (value) => value)].map(([value, same]) => [value, same.length] as const)
      : [...(await countValues(source.table, field, maxTriedValues, probe))];
  const real = counts.flatMap(([value, count]) =>
    value && !/^(0|-\d+)$/.test(value) && value.length <= maxValueLength ? [[value, count] as const] : [],
  );
  const step = Math.ceil(real.length / maxTriedValues);
  return new Map(real.filter((_, at) => at % step === 0));
}

async function confirm(
  source: SampledTable,
  field: SampledField,
  values: ReadonlyMap<string, number>,
  candidate: JoinCandidate,
  uniqueness: Uniqueness,
  probe: DataProbe,
): Promise<ConfirmedJoin[]> {
  const { owner, key, score } = candidate;
  const isDeclared = isEnforcedUnique(owner.table, [key.column.name]);
  const isPlain = score >= evidence.named;
  if (uniqueness === 'repeats') return [];
  if (values.size === 0) return isDeclared && isPlain ? [{ ...candidate, uniqueness, found: 0 }] : [];
  // A few small codes in many rows are in any large table's ids.
  const areCodes =
    values.size <= 20 && field.values.length >= 100 && [...values.keys()].every((each) => Number(each) <= 20);
  if (areCodes && !isPlain && key.values.length > 20 * values.size) return [];

  const held = key.isWhole
    ? valueSet(key)
    : await findValues(owner.table, key.column, [...values.keys()], isDeclared, probe);
  const sum = (counts: readonly (readonly [string, number])[]): number => counts.reduce((total, [, n]) => total + n, 0);
  const [rows, matched] = [sum([...values]), sum([...values].filter(([value]) => held.has(value)))];
  // Only the first rows of a large table were searched, so what they lack may come later.
  const isPartly = uniqueness === 'unproven' && score >= evidence.partlyNamed && (matched > 0 || isPlain);
  if (!isPartly && !keysMatch({ rows, matched })) return [];
  // Unless the names agree, the first rows may match by chance.
  if (!field.isWhole && uniqueness === 'unique' && scoreJoinNames(source, field, candidate) < evidence.partlyNamed) {
    const [from, to] = [
      { table: source.table, column: field.column },
      { table: owner.table, column: key.column },
    ];
    const counts = await countMatches(from, to, probe);
    if (!counts || !keysMatch(counts)) return [];
  }
  return [{ ...candidate, uniqueness, found: matched / rows }];
}

/** Between tables that fit the name equally well, only a clear difference decides. */
function chooseBest(
  source: SampledTable,
  values: ReadonlyMap<string, number>,
  confirmed: readonly ConfirmedJoin[],
): ConfirmedJoin | undefined {
  const prefixOf = ({ table }: SampledTable): string => `${table.path[0]}.${table.path[1].split('_')[0]}`;
  const coverage = ({ key }: ConfirmedJoin): number => values.size / Math.max(1, key.values.length);
  const tests: ((each: ConfirmedJoin, all: readonly ConfirmedJoin[]) => boolean)[] = [
    (each, all) => all.every(({ found }) => each.found >= found),
    ({ owner }) => owner.table.path[0] === source.table.path[0],
    ({ owner }) => /^(dim|d)_/i.test(owner.table.path[1]),
    (each, all) => all.every((other) => 2 * coverage(each) > coverage(other)),
    ({ owner }) => prefixOf(owner) === prefixOf(source),
    ({ owner, key }) => owner.table.primaryKey.includes(key.column.name),
  ];
  const [best, rival] = tests.reduce((left, test) => {
    const passed = left.filter((each) => test(each, left));
    return passed.length > 0 ? passed : left;
  }, confirmed);
  return rival ? undefined : best;
}
