import pluralize from 'pluralize';
import { guessNumberRole } from '../../../semantic/infer/column-role.js';
import { hasNameMatching, type SampledField, type SampledTable } from './sampled-table.js';

/** The kind of number in a column, guessed from its name. A column whose name is unclear gets no metric. */
export type MeasureKind = 'money' | 'quantity' | 'level' | 'price' | 'trait' | 'target';

/** A stored number times `scale` is in `unit`. */
export interface MeasureUnit {
  readonly unit?: string;
  readonly scale?: number;
  readonly isMoney?: boolean;
}

/** By the last word of a column's name, or else by a word of its own in the comment. */
const units: readonly (readonly [name: RegExp, comment: RegExp | undefined, MeasureUnit])[] = [
  [
    / (in )?fen$/,
    /(^|[（(:：为位，,;；])\s*分(?!\p{Script=Han})|\bin fen\b/iu,
    { unit: 'CNY', scale: 0.01, isMoney: true },
  ],
  [/ (in )?cents?$/, /\bcents\b/i, { scale: 0.01, isMoney: true }],
  [/ (wan|wy)$/, /万元/, { unit: 'CNY', scale: 10_000, isMoney: true }],
  [/ (k ?yuan|qy)$/, /千元/, { unit: 'CNY', scale: 1000, isMoney: true }],
  [/ (yuan|cny|rmb)$/, /(^|[（(:：为位，,;；])\s*元(?!\p{Script=Han})/u, { unit: 'CNY', isMoney: true }],
  [/ (in )?usd$/, /美元|\bUSD\b/, { unit: 'USD', isMoney: true }],
  [/ (in )?eur$/, undefined, { unit: 'EUR', isMoney: true }],
  [/ (in )?gbp$/, undefined, { unit: 'GBP', isMoney: true }],
  [/ kg$/, /公斤|千克|\bkg\b/i, { unit: 'kg' }],
  [/ km$/, /公里|\bkm\b/i, { unit: 'km' }],
  [/ (g|grams?)$/, /[（(:：，,]克/, { unit: 'g' }],
  [/ (m3|cbm)$/, /立方米/, { unit: 'm³' }],
  [/ (min|mins|minutes)$/, /分钟/, { unit: 'min' }],
  [/ (sec|secs|seconds)$/, undefined, { unit: 's' }],
];
const durationUnits = ['min', 's'];

const moneyPattern =
  /\b(amount|amt|money|total|subtotal|revenue|sales|gmv|profit|income|tax|fee|commission|spend|spent|freight|price|cost|expense|principal|interest|premium|penalty|rent|bonus|charge|je)$|(额|收入|利润|价|费|费用|税|佣金|款|本金|利息|成本)$/;
const balancePattern = /\b(balance|bal|stock|on hand|inventory|outstanding|mrr|arr|headcount)\b|余额|库存|结存/;
const pricePattern = /(?<!total )\bprice$|^cost of |\bunit (amount|cost)$|(单价|价格|售价)$/;
const attributePattern =
  /\b(rating|score|stars|age|duration|length|weight|height|capacity)\b|(评分|得分|星级|年龄|时长|耗时|重量)$/;
const loadPattern = /\b(weight|volume|distance|mileage)$|(重量|体积|里程)$/;
export const targetPattern = /\b(target|goal|quota|budget)s?\b|目标|预算/;
/** Limits and precomputed values. Their sum or average would be misleading. */
const derivedValuePattern =
  /\b(min|max|minimum|maximum|avg|average|mean|median|limit|threshold|per|cumulative|cum|running|ytd|mtd|lifetime|remaining|before|after|old|prev|previous|last|first|default|reorder|safety|opening|begin|share|rate|ratio|pct|percent\w*|unique|distinct|\d+d)\b|限|最|均|累计|期初|额度|率|比|近\d/;
const timeSpanPattern = /\b(days|weeks|months|years|hours|minutes|seconds|milliseconds)$/;

/** A column's name without its unit. */
export function measureWords({ words }: SampledField): string {
  return units.reduce((rest, [name]) => rest.replace(name, ''), words);
}

export function findMeasureUnit(field: SampledField, { table, fields }: SampledTable): MeasureUnit {
  const own = units.find(([name]) => name.test(field.words))?.[2] ?? readUnit(field.column.comment);
  // A score is in 分 too.
  if (own) return own.isMoney && hasNameMatching(field, attributePattern) ? {} : own;
  if (!hasNameMatching(field, moneyPattern)) return {};
  const shared = readUnit(table.comment) ?? findNeighbourUnit(field, fields);
  return shared?.isMoney ? shared : {};
}

function readUnit(comment = ''): MeasureUnit | undefined {
  return units.find(([, pattern]) => pattern?.test(comment))?.[2];
}

/** People comment the unit of a table's first amount, and not of the others that are stored like it. */
function findNeighbourUnit({ column }: SampledField, fields: readonly SampledField[]): MeasureUnit | undefined {
  const alike = fields.filter((other) => other.column.nativeType === column.nativeType);
  // A unit in a name marks the exception, as in `amount` and `amount_fen`.
  if (column.comment || alike.some(({ words }) => units.some(([name, , { isMoney }]) => isMoney && name.test(words))))
    return undefined;
  const stated = alike.flatMap(
    (other) => (hasNameMatching(other, moneyPattern) && readUnit(other.column.comment)) || [],
  );
  const [found, rival] = new Set(stated);
  // So do thousands and a foreign currency, which are chosen for one figure.
  const { scale = 1, unit = 'CNY' } = found ?? {};
  return rival || scale > 1 || unit !== 'CNY' ? undefined : found;
}

export function guessMeasureKind(field: SampledField, owner: SampledTable, isEntity: boolean): MeasureKind | undefined {
  const { column, chineseName, codeLabels, profile } = field;
  const words = measureWords(field);
  const names = [words, chineseName ?? []].flat();
  const nameMatches = (pattern: RegExp): boolean => names.some((name) => pattern.test(name));
  const roles = names.map((name) => guessNumberRole({ ...column, name }));
  const { unit = '', isMoney } = findMeasureUnit(field, owner);
  if (column.type !== 'number' || profile?.holds || nameMatches(derivedValuePattern)) return undefined;
  if (nameMatches(/\b(rating|stars)$/)) return 'trait';
  if ((codeLabels.size > 0 && !nameMatches(attributePattern)) || (roles.includes('label') && !isMoney))
    return undefined;
  if (nameMatches(targetPattern)) return 'target';
  if (nameMatches(balancePattern)) return 'level';
  if (nameMatches(pricePattern)) return 'price';
  // Beside a quantity and a unit price, or on a product, a plain `cost` is that of one unit.
  const hasPrice = owner.fields.some((each) => pricePattern.test(measureWords(each)));
  if (nameMatches(/(?<!total )\bcost$|成本$/) && (isEntity || hasPrice)) return 'price';
  if (isMoney) return 'money';
  if (durationUnits.includes(unit) || timeSpanPattern.test(words)) return 'trait';
  if (nameMatches(loadPattern) && !isEntity) return 'quantity';
  if (!nameMatches(/\b(is|has|paid)$/) && !roles.includes('reading')) {
    if (nameMatches(moneyPattern)) return 'money';
    // `guests` and `portions` count something.
    const isCount = /^[a-z]+[^sui]s$/.test(words) && pluralize.isPlural(words) && !isEntity;
    if (roles.includes('amount') || isCount) return 'quantity';
  }
  return nameMatches(attributePattern) ? 'trait' : undefined;
}

/** The column that says in which currency or unit each row's numbers are. */
export function findUnitField({ fields }: SampledTable): SampledField | undefined {
  return fields.find(
    (field) =>
      (field.column.type === 'text' || field.codeLabels.size > 0 || / (id|code)$/.test(field.words)) &&
      hasNameMatching(field, /\b(currency|ccy|(?<!(business|org) )unit|uom)( code| id)?$|(币种|货币|单位)$/),
  );
}
