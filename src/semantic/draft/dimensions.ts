import { nameSays } from '../../results/column-names.js';
import type { DimensionCandidate } from './naming.js';
import type { Profile } from './profile.js';
import { distinctIn, type Field, isCalled, labelOf, qualified } from './subject.js';
import { isUnique, type Survey } from './survey.js';

const kinds =
  /\b(type|kind|category|status|state|region|country|city|province|district|continent|segment|channel|brand|tier|level|grade|gender|sex|method|source|department|platform|reason|rating|nationality|language|currency|make|color|colour)$|(类型|类别|品类|分类|状态|地区|区域|大区|国家|城市|省份|渠道|品牌|等级|性别|方式|来源|部门|平台|原因)$/;
const prose =
  /\b(description|desc|note|notes|comments?|remarks?|text|body|message|url|link|path|homepage|address\d?|addr|street|ip|agent|hash|uuid|ref|(first|last|middle|user|nick) ?name|date|time|features)$|描述|备注|地址|内容/;
const mostInATable = 8;

/** A short name is not given away while another table has a column of that name, which an asker may have meant. */
export async function dimensionsOf(profiles: readonly Profile[], survey: Survey): Promise<DimensionCandidate[]> {
  const passedOver = new Set(
    profiles.flatMap((profile) => {
      const taken = [...labelOf(profile), ...kindsOf(profile)];
      return profile.exits.length > 0
        ? profile.plain.filter((field) => !taken.includes(field)).map(({ words }) => words)
        : [];
    }),
  );
  const all = await Promise.all(profiles.map((profile) => ofTable(profile, survey)));
  return all.flat().map((each) => ({ ...each, shortNames: each.shortNames?.filter((name) => !passedOver.has(name)) }));
}

function kindsOf(profile: Profile): Field[] {
  const label = labelOf(profile);
  return profile.plain.filter((field) => !label.includes(field) && sortsRows(field)).slice(0, mostInATable);
}

/** The name of a row that others point at, and the columns that sort rows into kinds. */
async function ofTable(profile: Profile, survey: Survey): Promise<DimensionCandidate[]> {
  const { table, noun, chinese } = profile;
  const label = labelOf(profile);
  const via = plainKeyTo(profile);
  return [
    ...(await labelDimension(profile, label, survey)),
    ...kindsOf(profile).map((field) => ({
      key: qualified(noun, field.words),
      names: [qualified(noun, field.words), ...(chinese && field.chinese ? [qualified(chinese, field.chinese)] : [])],
      shortNames: [field.words, field.words.replace(/ name$/, ''), field.chinese ?? []]
        .flat()
        .filter((name, at, all) => all.indexOf(name) === at),
      entry: {
        table: table.name,
        sql: survey.name(field.column.name),
        values: Object.fromEntries([...field.codes].map(([code, word]) => [code, [word]])),
      },
    })),
  ].map((candidate) => ({ ...candidate, entry: { ...candidate.entry, via } }));
}

async function labelDimension(
  profile: Profile,
  label: readonly Field[],
  survey: Survey,
): Promise<DimensionCandidate[]> {
  const { table, noun, chinese, entries, plain } = profile;
  const [key] = entries[0]?.references ?? [];
  const isShown = ({ column }: Field): boolean => column.name === key || plain.some((field) => field.column === column);
  if (!key || label.length === 0 || !label.every(isShown)) return [];
  const parts = label.map(({ column }) => survey.name(column.name));
  const name = parts.length > 1 ? `concat_ws(' ', ${parts.join(', ')})` : (parts[0] ?? '');
  const names = [noun, chinese ?? []].flat();
  if (await isUnique(table, name, survey)) return [{ key: noun, names, entry: { table: table.name, sql: name } }];
  const isSafeKey = entries[0]?.references.length === 1 && !profile.sensitive.has(key);
  const note = 'Some rows share a name, so the key keeps them apart.';
  const sql = `concat_ws(' #', ${name}, ${survey.name(key)})`;
  return isSafeKey ? [{ key: noun, names, entry: { note, table: table.name, sql } }] : [];
}

function sortsRows(field: Field): boolean {
  const { column, words, values, codes } = field;
  if (codes.size > 0) return true;
  if (isCalled(field, prose) || nameSays(words, 'identifier') || /blob|binary|bytea|json|\]$/.test(column.nativeType))
    return false;
  if (column.type !== 'text')
    return column.type === 'number' && isCalled(field, /(status|type|level|grade|tier|状态|类型|等级)$/);
  if (values.some((value) => value.length > 60)) return false;
  if (isCalled(field, kinds) || column.nativeType.startsWith('enum')) return true;
  const isWorded = values.some((value) => /\p{L}/u.test(value));
  return isWorded && distinctIn(field) > 1 && distinctIn(field) <= Math.min(50, values.length * 0.7);
}

/** Where one table points here twice, as with `language_id` and `original_language_id`, the key with no role in its name. */
function plainKeyTo({ entries, noun }: Profile): string | undefined {
  if (entries.length < 2 || entries.some(({ from }) => from !== entries[0]?.from)) return undefined;
  const join = entries.find(
    ({ columns }) => columns.join().replace(/_/g, '').toLowerCase() === `${noun.replaceAll(' ', '')}id`,
  );
  return join && `${join.from}.${join.columns[0]}`;
}
