import { monthNames } from '../../text/periods/days.js';

const month = `(?:${monthNames.map((name) => `${name.slice(0, 3)}(?:${name.slice(3)})?`).join('|')})\\b\\.?`;
const digits = '[A-Z]{0,3}\\p{Sc}?\\s?\\d[\\d,.]*(?:\\s?(?:%|[KMB万亿]\\b|[万亿]|thousand|million|billion))?';
const amount = `${digits}(?:\\s?(?:[-–~]|to|至|到)\\s?${digits})?`;
const date = `(?:(?:the )?end of )?(?:${month}(?: \\d\\d?\\b)?|Q[1-4])(?:,? \\d{4})?`;
const chineseCount = '[\\d一两二三四五六七八九十]+';

/** A figure that the sentence aims at: after "to" or "by", next to "goal", or a deadline. */
const goalPattern = new RegExp(
  [
    `\\b(?:to|by|within|under|below|above|before|reach|hit|at (?:least|most)|aim(?:ing)? (?:for|at)|next|(?:goal|target|cap|limit|threshold)(?: of| at)?) (?:about |around |over )?(?:${date}|${amount}|(?:two|three|four|six)\\b)`,
    `${amount}(?= (?:\\w+ ){0,2}(?:goal|target)\\b)`,
    `(?:[到至]|目标(?:[定设]?[为在是])?|提[升高]|降低|减少|增加|不[低高少]于|不超过)\\s?约?${amount}`,
    `${amount}(?=[^\\d，。]{0,3}(?:以[内上下]|的?[^\\d，。]{0,4}目标))`,
    `(?:\\d{4}\\s?年)?${chineseCount}\\s?(?:个?月|周|天|季度)(?:\\d+日)?[底末]?(?=之?[前内])`,
  ].join('|'),
  'giu',
);

/** From such a word to the end of its clause, the text says what is or was, and so proposes nothing. */
const claimPattern =
  /(?:\b(?:because|since|given|as|which|that|where|after|is|are|was|were|has|have|had|fell|rose|grew|shrank|[a-z]+[a-df-z]ed(?= (?:to|by)\b))\b|因为|由于|鉴于|目前|当前|已经?|曾|仅)(?:[^,;，；。]|(?<=\d),(?=\d))*/giu;

/** A recommendation without the figures that it proposes. Those are in no result, and the others must be. */
export function withoutProposedFigures(sentence: string): string {
  const claims = [...sentence.matchAll(claimPattern)].map(
    ({ 0: text, index }) => [index, index + text.length] as const,
  );
  return sentence.replace(goalPattern, (goal: string, at: number) =>
    claims.some(([from, to]) => at >= from && at < to) ? goal : ' ',
  );
}
