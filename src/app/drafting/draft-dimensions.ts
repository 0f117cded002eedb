import { groupBy } from '../../base/group-by.js';
import { columnNameSuggests } from '../../text/column-name-hints.js';
import type { DimensionCandidate } from './naming.js';
import { type DataProbe, judgeUniqueness } from './profiling/data-probe.js';
import { keyStem, staffTablePattern } from './profiling/join-candidates.js';
import {
  countDistinctSamples,
  findLabelFields,
  hasNameMatching,
  prefixWithNoun,
  type SampledField,
} from './profiling/sampled-table.js';
import { namesSameThing } from './profiling/table-nouns.js';
import type { TableOutline } from './profiling/table-outline.js';
import { holdsTime } from './profiling/table-timing.js';
import { chineseNouns, chineseWords } from './spoken-names.js';

const categoryNamePattern =
  /\b(type|kind|category|status|state|region|country|city|province|district|continent|segment|channel|brand|tier|level|grade|gender|sex|method|source|department|platform|reason|rating|nationality|language|currency|make|color|colour|campaign|industry|stage|team|priority|mode|tag)$|(类型|类别|品类|分类|状态|地区|区域|大区|国家|城市|省份|渠道|品牌|等级|性别|方式|来源|部门|平台|原因|活动|行业|阶段)$/;
const freeTextNamePattern =
  /\b(description|desc|note|notes|comments?|remarks?|text|body|message|url|link|path|homepage|address\d?|addr|street|ip|agent|hash|uuid|ref|(first|last|middle|user|nick) ?name|date|time|features)$|描述|备注|地址|内容/;
const maxDimensionsPerTable = 10;

/**
 * A dimension does not get a short name that another table's column also has, because the asker may mean that column.
 */
export async function draftDimensions(
  outlines: readonly TableOutline[],
  probe: DataProbe,
): Promise<DimensionCandidate[]> {
  const unusedColumnNames = new Set(
    outlines.flatMap((outline) => {
      const taken = [...findLabelFields(outline), ...categoryFields(outline)];
      return outline.outgoingJoins.length > 0
        ? outline.ordinaryFields.filter((field) => !taken.includes(field)).map(({ words }) => words)
        : [];
    }),
  );
  const all = await Promise.all(outlines.map((outline) => draftTableDimensions(outline, outlines, probe)));
  return all
    .flat()
    .map((each) => ({ ...each, shortNames: each.shortNames?.filter((name) => !unusedColumnNames.has(name)) }));
}

function categoryFields(outline: TableOutline): SampledField[] {
  // An event's name, such as "sign in", says what kind it is.
  const label = outline.category === 'thing' || outline.incomingJoins.length > 0 ? findLabelFields(outline) : [];
  return outline.ordinaryFields
    .filter((field) => !label.includes(field) && isCategorical(field))
    .slice(0, maxDimensionsPerTable);
}

/** Drafts a dimension for the name column of a referenced table, and one for each categorical column. */
async function draftTableDimensions(
  outline: TableOutline,
  outlines: readonly TableOutline[],
  probe: DataProbe,
): Promise<DimensionCandidate[]> {
  const { table, noun } = outline;
  const via = defaultForeignKey(outline);
  const labels = await labelDimension(outline, findLabelFields(outline), probe);
  const own = [
    ...labels,
    ...categoryFields(outline).map((field) => {
      const words = field.words.replace(/ name$/, '');
      const chinese = chineseWords(field, words).map((name) => name.replace(/(?<=..)名称$|^所[属在](?=..)/, ''));
      const [chineseNoun] = chineseNouns(outline);
      return {
        key: prefixWithNoun(noun, field.words),
        names: [
          prefixWithNoun(noun, field.words),
          ...chinese.slice(0, 1).flatMap((name) => (chineseNoun ? prefixWithNoun(chineseNoun, name) : [])),
        ],
        shortNames: [...new Set([field.words, words, ...chinese])],
        entry: { table: table.name, sql: probe.columnSql(field.column.name) },
      };
    }),
  ].map((candidate) => ({ ...candidate, entry: { ...candidate.entry, via } }));
  return [...own, ...labels.flatMap((label) => roleDimensions(outline, label, outlines))];
}

/** "Manager" for the staff that `manager_id` points at, and "origin city" for `origin_city_id`. */
function roleDimensions(
  { incomingJoins, noun }: TableOutline,
  label: DimensionCandidate,
  outlines: readonly TableOutline[],
): DimensionCandidate[] {
  const roles = outlines.flatMap(({ table, fields }) =>
    incomingJoins
      .filter(({ from }) => from === table.name)
      .flatMap(({ columns }) => fields.find(({ column }) => column.name === columns[0]) ?? [])
      .map((field) => ({ field, role: keyStem(field) ?? field.words, via: `${table.name}.${field.column.name}` }))
      .filter(
        ({ role }) =>
          !/^[a-z]?$/.test(role) &&
          !noun.endsWith(role) &&
          role.replaceAll(' ', '') !== noun.replaceAll(' ', '') &&
          !namesSameThing(role, noun),
      ),
  );
  const byRole = groupBy(roles, ({ role }) => role);
  return [...byRole].flatMap(([role, [first, ...others]]) => {
    if (!first) return [];
    // If every join has this role, the dimension works from each table that has one.
    const via = others.length + 1 === incomingJoins.length ? undefined : first.via;
    const shortNames = [role, ...chineseWords(first.field, role)];
    return { key: role, names: [], shortNames, entry: { ...label.entry, person: undefined, via } };
  });
}

async function labelDimension(
  outline: TableOutline,
  label: readonly SampledField[],
  probe: DataProbe,
): Promise<DimensionCandidate[]> {
  const { table, noun, incomingJoins, ordinaryFields, fields } = outline;
  const [key] = incomingJoins[0]?.references ?? [];
  const isShown = ({ column }: SampledField): boolean =>
    column.name === key || ordinaryFields.some((field) => field.column === column);
  if (!key || label.length === 0 || !label.every(isShown)) return [];
  const parts = label.map(({ column }) => probe.columnSql(column.name));
  const name = parts.length > 1 ? `concat_ws(' ', ${parts.join(', ')})` : (parts[0] ?? '');
  const email = hasNameMatching(outline, staffTablePattern)
    ? fields.find(({ words }) => /^(work )?e ?mail$/.test(words))
    : undefined;
  const head = noun.split(' ').at(-1) ?? '';
  const naming = {
    key: noun,
    names: [noun, ...chineseNouns(outline)],
    shortNames: chineseNouns({ ...outline, noun: head }).concat(head),
  };
  const entry = { table: table.name, sql: name, person: email?.column.name };
  if ((await judgeUniqueness(table, name, probe)) !== 'repeats') return [{ ...naming, entry }];
  const isSafeKey = incomingJoins[0]?.references.length === 1 && !outline.sensitive.has(key);
  const note = 'Some rows share a name, so the key keeps them apart.';
  const { comparesStrictly, grammar } = probe.reader.dialect;
  const keyText = comparesStrictly ? `CAST(${probe.columnSql(key)} AS ${grammar.textType})` : probe.columnSql(key);
  const sql = `concat_ws(' #', ${name}, ${keyText})`;
  return isSafeKey ? [{ ...naming, entry: { note, ...entry, sql } }] : [];
}

function isCategorical(field: SampledField): boolean {
  const { column, words, values, codeLabels } = field;
  if (codeLabels.size > 0) return true;
  if (
    holdsTime(field) ||
    hasNameMatching(field, freeTextNamePattern) ||
    columnNameSuggests(words, 'identifier') ||
    /blob|binary|bytea|json|\]$/.test(column.nativeType)
  )
    return false;
  if (column.type !== 'text')
    return column.type === 'number' && hasNameMatching(field, /(status|type|level|grade|tier|状态|类型|等级)$/);
  if (values.some((value) => value.length > 60)) return false;
  if (hasNameMatching(field, categoryNamePattern) || column.nativeType.startsWith('enum')) return true;
  const hasLetters = values.some((value) => /\p{L}/u.test(value));
  return (
    hasLetters && countDistinctSamples(field) > 1 && countDistinctSamples(field) <= Math.min(50, values.length * 0.7)
  );
}

/**
 * When one table references this one twice, as with `language_id` and `original_language_id`, returns the key without a
 * prefix.
 */
function defaultForeignKey({ incomingJoins, noun }: TableOutline): string | undefined {
  if (incomingJoins.length < 2 || incomingJoins.some(({ from }) => from !== incomingJoins[0]?.from)) return undefined;
  const join = incomingJoins.find(
    ({ columns }) => columns.join().replace(/_/g, '').toLowerCase() === `${noun.replaceAll(' ', '')}id`,
  );
  return join && `${join.from}.${join.columns[0]}`;
}
