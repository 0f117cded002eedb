import { memoize } from '../../../base/memoize.js';
import { isEnforcedUnique } from '../../../sql/schema.js';
import {
  findLabelFields,
  hasChineseCharacters,
  hasNameMatching,
  type SampledField,
  type SampledTable,
} from './sampled-table.js';
import { namesSameThing } from './table-nouns.js';

/** A column that other tables could point at. */
export interface KeyCandidate {
  readonly owner: SampledTable;
  readonly key: SampledField;
}

/** How strongly a column's name points at a table. The data must confirm each of these. */
export const evidence = { written: 10, named: 6, partlyNamed: 4, abbreviated: 3, role: 2, indirect: 1 } as const;

const keySuffixPattern = /^(.*?) ?(?:ids?|key|sk|fk|code|cd|no|num|number|uuid|bh|bm|dm|编号|编码|代码|号)$/;
export const staffTablePattern =
  /\b(employee|emp|staff|worker|personnel|admin|salesperson|salesman|(sys|admin) user)$|(员工|职员|人员|管理员)$/;
const staffRolePattern =
  /\b(owner|manager|mgr|rep|sales|sales(man|person)|agent|assignee|leader|supervisor|boss|cashier|clerk|driver|courier|engineer|technician|consultant|teacher|doctor|csm|(creat|operat|collect|audit|inspect|advis)or|(handl|approv|review|dispatch|recruit|offic|pick|sign)er|(created?|handled|approved|assigned|reports) (by|to))$|(经理|主管|负责人|[办建批核作进]人|员|顾问|销售)$/;
/** Who last changed a row says nothing about the business, and would make the path to the staff ambiguous. */
const editorPattern = /\b(updat|modif|delet|edit)/;

/** What a key column is named after: "customer" for `customer_id`. Undefined if it is not named like a key. */
export function keyStem({ words }: SampledField): string | undefined {
  return keySuffixPattern.exec(words)?.[1];
}

export function findKeyCandidates(owner: SampledTable): KeyCandidate[] {
  const [label, surname] = findLabelFields(owner);
  return owner.fields.flatMap((key, at) => {
    if (!canHoldKey(key)) return [];
    if (isEnforcedUnique(owner.table, [key.column.name])) return { owner, key };
    const stem = keyStem(key);
    const isOwn = stem !== undefined && (at === 0 || stem === '' || scoreStem(stem, owner) > 0);
    return (isOwn || (key === label && !surname)) && new Set(key.values).size === key.values.length
      ? { owner, key }
      : [];
  });
}

export function canHoldKey({ column, profile }: SampledField): boolean {
  // The file writes a join's columns as a list with commas.
  return (
    (column.type === 'number' || column.type === 'text') && !column.name.includes(',') && profile?.holds !== 'time'
  );
}

/** The evidence that names and comments give for a join from this column to the key, or 0. */
export function scoreJoinNames(source: SampledTable, field: SampledField, { owner, key }: KeyCandidate): number {
  const { stem, isKeyName, phrase, mentioned } = readPointer(field);
  if (field === key || field.column.type !== key.column.type || editorPattern.test(field.words)) return 0;
  if (isKeyName && stem === '') return 0;
  const isRole = staffRolePattern.test(stem) || (isKeyName && staffRolePattern.test(phrase));
  const isStaff = hasNameMatching(owner, staffTablePattern);
  const pointsAtLabel = keyStem(key) === undefined && !isEnforcedUnique(owner.table, [key.column.name]);
  if (owner === source) {
    const isParent = /^(parent\b|p$)|^上级/.test(stem) || (isRole && isStaff && !/\bby$|^creat/.test(stem));
    return isParent && !pointsAtLabel ? evidence.role : 0;
  }

  const byStem = scoreStem(stem, owner);
  const { chineseName = '' } = owner;
  const byComment = Math.max(
    mentioned.includes(owner.table.path[1].toLowerCase()) && isKeyName ? evidence.named : 0,
    chineseName && phrase.endsWith(chineseName) ? evidence.named : 0,
    phrase.length > 1 && chineseName.endsWith(phrase) ? evidence.partlyNamed : 0,
  );
  // A first column that happens not to repeat may itself point at a table that is not here.
  const isSureKey = (): boolean =>
    isEnforcedUnique(owner.table, [key.column.name]) || scoreKeyName(owner, key) > 0 || hasLabel(owner);
  // A primary key such as `sku` or `vin` needs no "id" in its name.
  const isSpecific = (): boolean =>
    keyStem(key) === undefined
      ? owner.table.primaryKey.join() === key.column.name && !findLabelFields(owner).includes(key)
      : keyStem(key) !== '';
  const hasSameName = ` ${field.words}`.endsWith(` ${key.words}`) && isSpecific() && isSureKey();
  const score = Math.max(byStem, byComment, hasSameName ? evidence.partlyNamed : 0);
  // Without "id" or the like in it, a name must say plainly what it points at.
  if (score >= (isKeyName && !pointsAtLabel ? evidence.abbreviated : evidence.partlyNamed)) {
    // In `purchase_order_item`, `order_id` is the purchase order.
    const modifiers = owner.noun.split(' ').slice(0, -1);
    const sharesModifier = modifiers.some((word) => source.noun.split(' ').includes(word));
    return score + (hasSameName ? 0.5 : 0) + (sharesModifier && score >= evidence.partlyNamed ? 2.25 : 0);
  }
  if (!isRole || pointsAtLabel || (!isKeyName && !/ (by|to)$|er$|or$/.test(stem))) return 0;
  if (isStaff) return evidence.role;
  return hasNameMatching(owner, /\buser$|用户$/) ? evidence.role - 0.5 : 0;
}

/** How plainly a key is named after its own table. */
export function scoreKeyName(owner: SampledTable, key: SampledField): number {
  return scoreStem(keyStem(key) ?? '', owner);
}

const hasLabel = memoize((owner: SampledTable) => findLabelFields(owner).length > 0);

const readPointer = memoize((field: SampledField) => {
  const comment = field.column.comment ?? '';
  const phrase =
    /^(?:所属|关联)?(\p{Script=Han}+?)(?:id|编号|编码|代码|主键|号)?(?![\p{L}])/iu.exec(comment)?.[1] ?? '';
  return {
    stem: keyStem(field) ?? field.words.replace(/ name$|名称$/, ''),
    isKeyName: keyStem(field) !== undefined || /^\p{Script=Han}+ ?(id|编号|编码|代码)/iu.test(comment),
    phrase,
    mentioned: comment.toLowerCase().split(/\W+/),
  };
});

function scoreStem(stem: string, { noun }: SampledTable): number {
  const compact = (text: string): string => text.replaceAll(' ', '');
  const words = stem.split(' ');
  const last = words.at(-1) ?? '';
  // A role may come first, as in `ship_to_city_id`. The longer noun wins.
  const tails = words.map((_, at) => words.slice(at).join(''));
  const isNamed = (name: string): boolean => tails.includes(compact(name));
  if (isNamed(noun) || isNamed(`${noun}s`) || (hasChineseCharacters(noun) && stem.endsWith(noun)))
    return evidence.named + noun.split(' ').length / 100;
  if (last && noun.endsWith(hasChineseCharacters(last) ? last : ` ${last}`)) return evidence.partlyNamed;
  return namesSameThing(last, noun) ? evidence.abbreviated : 0;
}
