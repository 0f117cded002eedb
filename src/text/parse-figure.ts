import type { ExactDecimal } from './exact-decimal.js';
import { numeralPattern, type ParsedNumeral, parseNumeral } from './parse-numeral.js';

const currency = `\\p{Sc}|${Intl.supportedValuesOf('currency').join('|')}|RMB|yuan|人民币|[美欧日港]?元|块`;
const figurePattern = new RegExp(
  `^(?<before>-?(?:${currency})? ?-?)(?<numeral>${numeralPattern}) ?(?:(?<percent>%)|${currency})?$`,
  'iu',
);

/** One number as a report prints it: `3,175,445.09`, `¥317.5万`, `-1.2m`, `(450.00)` or `12.4%`. */
export function parseFigure(text: string): ParsedNumeral | undefined {
  const plain = text
    .normalize('NFKC')
    .trim()
    .replace(/^\((.*)\)$/, '-$1')
    .replace('−', '-')
    .replace(/(?<=\d) (?=\d{3}\b)/g, ',');
  const { before = '', numeral, percent } = figurePattern.exec(plain)?.groups ?? {};
  if (!numeral) return undefined;
  const { value, step } = parseNumeral(numeral);
  const divisor = percent ? 100 : 1;
  return { value: value.div(before.includes('-') ? -divisor : divisor), step: step.div(divisor) };
}

/** How far from a figure a value may be. A value exactly halfway counts, since reports round it either way. */
export function figureTolerance({ step }: ParsedNumeral): ExactDecimal {
  return step.times('0.500001');
}

export function roundsToFigure(value: ExactDecimal, figure: ParsedNumeral): boolean {
  return value.minus(figure.value).abs().lte(figureTolerance(figure));
}
