import { guessNumberRole } from '../../../semantic/infer/column-role.js';
import { hasNameMatching, type SampledField } from './sampled-table.js';
import type { TableOutline } from './table-outline.js';

/** The kind of number in a column, guessed from its name. A column whose name is unclear gets no metric. */
export type MeasureKind = 'money' | 'quantity' | 'level' | 'price' | 'trait';

const unitSuffixPattern = / (in )?(cents?|fen|usd|cny|rmb|eur|gbp)$/;
const moneyPattern =
  /\b(amount|amt|total|subtotal|revenue|sales|gmv|profit|income|tax|fee|commission|spend|spent|freight|price|cost)$|(额|收入|利润|价|费|税|佣金|款)$/;
const balancePattern = /\b(balance|stock|on hand|inventory)\b|余额|库存/;
/** In a database, a plain `cost` is often a unit cost. */
const pricePattern = /(?<!total )\b(price|cost)$|^cost of |\bunit amount$|(单价|价格|售价|成本)$/;
const attributePattern = /\b(rating|score|age|duration|length|weight|height|capacity)\b|(评分|得分|年龄|时长|重量)$/;
/** Limits, targets and precomputed values. Their sum or average would be misleading. */
const derivedValuePattern =
  /\b(min|max|minimum|maximum|avg|average|mean|median|limit|threshold|target|quota|per|cumulative|running|ytd|mtd|lifetime|remaining|before|after|old|prev|previous|last|first|default|reorder|share|rate|ratio|pct|percent\w*|unique|distinct)\b|限|最|均|累计|目标|剩余|率|比/;

export function guessMeasureKind({ column, words, chineseName, codeLabels }: SampledField): MeasureKind | undefined {
  const names = [words.replace(unitSuffixPattern, ''), chineseName ?? []].flat();
  const nameMatches = (pattern: RegExp): boolean => names.some((name) => pattern.test(name));
  const roles = names.map((name) => guessNumberRole({ ...column, name }));
  if (
    column.type !== 'number' ||
    (codeLabels.size > 0 && !nameMatches(attributePattern)) ||
    nameMatches(derivedValuePattern) ||
    roles.includes('label')
  )
    return undefined;
  if (nameMatches(balancePattern)) return 'level';
  if (nameMatches(pricePattern)) return 'price';
  if (roles.includes('amount') && !roles.includes('reading') && !nameMatches(/\b(is|has|paid)$/))
    return nameMatches(moneyPattern) ? 'money' : 'quantity';
  return nameMatches(attributePattern) ? 'trait' : undefined;
}

export function isInCents({ words, column }: SampledField): boolean {
  return (
    /\b(cents?|fen)$/.test(words) ||
    /\bin (cents|fen)\b|[（(:：为位]\s*分(?!\p{Script=Han})/iu.test(column.comment ?? '')
  );
}

/** The column that says in which currency or unit each row's numbers are. */
export function findUnitField({ fields }: TableOutline): SampledField | undefined {
  return fields.find(
    (field) =>
      (field.column.type === 'text' || field.codeLabels.size > 0 || / (id|code)$/.test(field.words)) &&
      hasNameMatching(field, /\b(currency|ccy|(?<!(business|org) )unit|uom)( code| id)?$|(币种|货币|单位)$/),
  );
}
