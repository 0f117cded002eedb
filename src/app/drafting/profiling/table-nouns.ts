import pluralize from 'pluralize';
import { groupBy } from '../../../base/group-by.js';
import type { TableWords } from '../../../catalog/profile/table-words.js';

const layerPrefixPattern = /^((ods|dw[dmst]?|dm|ads|rpt|mart|raw|int|base?|mst|md|dict|log|tab|[dft]) )+/;
/** How often a table is loaded, and words that add nothing to its noun. */
const fillerSuffixPattern = /( (d[fi]|[hm][fi]|1d|full|inc|dim|fact|base|basic|main|header|head|hdr|mst|info|list))+$/;
const systemPrefixPattern = /^(crm|erp|hr|hrm|oa|fin|scm|mdm|pos|[a-z]ms) /;

const synonyms = [
  'customer client member user buyer consumer borrower',
  'employee staff worker personnel',
  'store shop outlet',
  'product goods item sku commodity',
  'supplier vendor',
  'department organization org',
  'vehicle truck car',
  'warehouse depot',
  'invoice bill',
].map((group) => group.split(' '));

/** Drops the names of layers and systems from each noun, unless two tables would then have the same one. */
export function withoutWarehouseWords(tables: readonly TableWords[]): TableWords[] {
  const withoutLayer = ({ noun }: TableWords): string => noun.replace(layerPrefixPattern, '');
  const ownPrefixes = findSystemPrefixes(tables.map(withoutLayer));
  const shorten = (table: TableWords): string => {
    const noun = withoutLayer(table);
    const prefix = ownPrefixes.find((each) => noun.startsWith(`${each} `));
    return pluralize.singular(
      noun.replace(prefix ? `${prefix} ` : systemPrefixPattern, '').replace(fillerSuffixPattern, ''),
    );
  };
  const alike = groupBy(tables, shorten);
  return tables.map((each) => (alike.get(shorten(each))?.length === 1 ? { ...each, noun: shorten(each) } : each));
}

/**
 * Three letters that start the names of several tables, and stand for none of the tables, name a system. Where most
 * tables are named after their system, one table is enough.
 */
function findSystemPrefixes(nouns: readonly string[]): string[] {
  const groups = [...groupBy(nouns, (noun) => /^([a-z]{3}) /.exec(noun)?.[1])].flatMap(([prefix, same]) =>
    prefix && !nouns.some((noun) => namesSameThing(prefix, noun)) ? { prefix, isShared: same.length >= 3 } : [],
  );
  const prefixed = nouns.filter(
    (noun) =>
      systemPrefixPattern.test(noun) ||
      groups.some(({ prefix, isShared }) => isShared && noun.startsWith(`${prefix} `)),
  );
  return groups.flatMap(({ prefix, isShared }) => (isShared || prefixed.length > nouns.length / 2 ? prefix : []));
}

/** Whether a word is the noun's last word, an abbreviation or synonym of that, or the noun's initials. */
export function namesSameThing(word: string, noun: string): boolean {
  const words = noun.split(' ');
  const head = words.at(-1) ?? '';
  const isInitials = words.length > 1 && word === words.map(([first]) => first).join('');
  const heads = synonyms.find((group) => group.includes(head)) ?? [head];
  return isInitials || heads.some((each) => each === word || abbreviates(word, each)) || abbreviates(head, word);
}

/** `cust` and `dept` keep the start of a word, and then only consonants: `acct`, `wh`, `prd`. */
function abbreviates(short: string, word: string): boolean {
  if (!/^[a-z]{2,5}$/.test(short) || word.length < short.length + 2) return false;
  if (word.startsWith(short)) return short.length > 2;
  let shared = 0;
  while (short[shared] === word[shared]) shared++;
  const rest = [...short.slice(shared)];
  return shared > 0 && !/[aeiou]/.test(rest.join('')) && new RegExp(rest.join('.*')).test(word.slice(shared));
}
