import type { Sequence } from '../../semantic/model.js';
import type { RetentionQuery } from '../../semantic/sequences/sequence-query.js';
import { parseNumberWords } from '../../text/number-words.js';
import type { Grain } from '../../text/periods/period.js';
import type { SequenceWording } from './funnel-words.js';
import { markText, nameStems, namesPattern } from './word-patterns.js';

const retentionWord = '(?:\\bretention(?: rates?)?\\b|留存率?)';
const tableWord =
  '(?:\\b(?:by )?cohorts?(?: table| analysis)?\\b|\\bheat ?map\\b|(?<=\0)(?:表|矩阵|热力图|分析|情况)|同期群(?:分析)?)';
const newcomers = '(?:\\b(?:(?:of|for) )?new (?:users?|customers?)\\b|新增?(?:用户|客户?))';
const unitWords: readonly (readonly [RegExp, Grain])[] = [
  [/^d|[日天]/i, 'day'],
  [/^w|周/i, 'week'],
  [/^m|月/i, 'month'],
  [/^q|季/i, 'quarter'],
  [/^y|年/i, 'year'],
];
const englishUnit = '(day|week|month|quarter|year)';
const count = '(\\d{1,3}|[一两二三四五六七八九十]{1,3})';
/** Only days and weeks may go without 第 or 个: 3月留存 is the retention of March. */
const offsetForms = [
  `\\b(day|week|month|quarter|year|d|w|m)[- ]?(\\d{1,3})\\b`,
  `\\b(\\d{1,3})[- ]${englishUnit}\\b`,
  `\\b(next)[- ](day)\\b`,
  `(次)(日|周|月|季度?|年)`,
  `第${count}个?(日|天|周|月|季度|年)`,
  `(?<![\\d近去前一两二三四五六七八九十]|[\\d一二三四五六七八九十]月)${count}(日|天|周|个月)`,
].join('|');
const offset = `(?:${offsetForms})`;
const joiner = `\\s*(?:${retentionWord}|\0)?\\s*(?:, and|[,、/和与及]|and)\\s*`;
const everyUnit =
  '\\b(daily|weekly|monthly|quarterly|yearly)\\b|(?<![\\d一二三四五六七八九十上本这个下今昨前去明每各按])(日|周|月|季|年)度?';

/** Finds the words that ask for this retention. With no unit it is the monthly cohort table. */
export function readRetentionWords(
  question: string,
  retention: Sequence,
): SequenceWording<Pick<RetentionQuery, 'retention' | 'after' | 'cohort'> & { unit?: Grain }> | undefined {
  // 11月7日留存 may be November's day 7 retention, or the retention of 7 November.
  if (/[\d一二三四五六七八九十]月[\d一二三四五六七八九十]+日留存/.test(question)) return undefined;
  const marked = markText(question.replace(/次留/g, '次日留存'));
  const stems = nameStems(retention.names, retentionWord);
  const ownWord = namesPattern(retention.names.filter((name) => stems.includes(name)));
  const stem = namesPattern(stems);
  const subjectWord = `(?:${retentionWord}|${ownWord})`;
  const beforeSubject = `(?=[\\s的]*(?:${stem}|${newcomers})?\\s*${subjectWord})`;
  const offsetsText = marked.take(`${offset}(?:${joiner}${offset})*${beforeSubject}`)?.[0] ?? '';
  const offsets = [...offsetsText.matchAll(new RegExp(offset, 'giu'))].map((found) => {
    const [a = '', b = ''] = found.slice(1).filter(Boolean);
    const [number, unit] = /^\d/.test(b) ? [b, a] : [a, b];
    return { unit: toUnit(unit), count: /^(次|next)$/i.test(number) ? 1 : parseNumberWords(number) };
  });
  const every =
    offsets.length === 0 ? marked.take(`(?:${everyUnit})(?=\\s*(?:${stem}|cohort)?\\s*${subjectWord})`) : undefined;
  const hasOwnWord = marked.take(ownWord) !== undefined;
  if (!marked.take(retentionWord) && !hasOwnWord) return undefined;
  marked.take(tableWord);
  const hasStem = marked.take(stem) !== undefined;
  const saysNew = marked.take(newcomers) !== undefined;
  if (offsets.some((each) => each.unit !== offsets[0]?.unit || !(each.count >= 1 && each.count <= 366)))
    return undefined;
  return {
    sequence: retention,
    subject: {
      retention: retention.name,
      unit: offsets[0]?.unit ?? (every && toUnit(every[1] ?? every[2] ?? '')),
      ...(offsets.length > 0 && { after: offsets.map((each) => each.count) }),
      ...(saysNew && retention.cohort === 'active' && { cohort: 'first' as const }),
    },
    rest: marked.text,
    isNamed: hasOwnWord || hasStem,
  };
}

/** Whether plain "retention" is one of its names. */
export function hasPlainName({ names }: Sequence): boolean {
  return nameStems(names, retentionWord).includes('');
}

function toUnit(word: string): Grain | undefined {
  return unitWords.find(([pattern]) => pattern.test(word))?.[1];
}
