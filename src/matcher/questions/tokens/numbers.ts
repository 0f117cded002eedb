import { Decimal } from 'decimal.js';
import type { TextAtom } from '../../../text/atoms.js';
import { englishCardinalPattern, parseNumberWords } from '../../../text/number-words.js';
import type { TokenMeaning } from './token.js';

const chineseDigits = '一二三四五六七八九';
const scales: Readonly<Record<string, number>> = {
  k: 1e3,
  thousand: 1e3,
  m: 1e6,
  million: 1e6,
  billion: 1e9,
  百: 1e2,
  千: 1e3,
  w: 1e4,
  万: 1e4,
  十万: 1e5,
  百万: 1e6,
  千万: 1e7,
  亿: 1e8,
};
const units: Readonly<Record<string, string>> = {
  '%': '%',
  percent: '%',
  $: 'USD',
  usd: 'USD',
  dollars: 'USD',
  美元: 'USD',
  '¥': 'CNY',
  cny: 'CNY',
  rmb: 'CNY',
  yuan: 'CNY',
  元: 'CNY',
  块: 'CNY',
  '€': 'EUR',
  eur: 'EUR',
  euros: 'EUR',
};

const digits = String.raw`\d{1,3}(?:,\d{3})+(?:\.\d+)?|\d+(?:\.\d+)?`;
const words = `[${chineseDigits}]?十[${chineseDigits}]?|[${chineseDigits}两]|${englishCardinalPattern}`;
const numberPattern = new RegExp(
  `^([$¥€])?(${digits}|${words}) ?(${Object.keys(scales).join('|')})? ?(${Object.keys(units).join('|').replace('$', '\\$')})?$`,
);
const maxNumberAtoms = 12;

/** The numbers that begin at `start`: 5, five, 二十, 1.5万, $20k, 5%. */
export function* findNumbersAt(
  atoms: readonly TextAtom[],
  start: number,
): Generator<{ end: number; meaning: TokenMeaning }> {
  let text = '';
  for (const [offset, atom] of atoms.slice(start, start + maxNumberAtoms).entries()) {
    text += (offset > 0 && atoms[start + offset - 1]?.to !== atom.from ? ' ' : '') + atom.key;
    const [, sign, figure, scale = '', suffix] = numberPattern.exec(text) ?? [];
    // A percent sign always belongs to the number before it, as in "top 10% of".
    if (figure === undefined || units[atoms[start + offset + 1]?.key ?? ''] === '%') continue;
    const unit = units[sign ?? suffix ?? ''];
    const value = new Decimal(parseFigure(figure)).times(scales[scale] ?? 1).div(unit === '%' ? 100 : 1);
    yield { end: start + offset + 1, meaning: { kind: 'number', value: value.toNumber(), ...(unit && { unit }) } };
  }
}

/** Whether an amount in `unit` can be compared with a metric in `metricUnit`. */
export function isSameCurrency(unit: string, metricUnit: string | undefined): boolean {
  return metricUnit === undefined || units[metricUnit.toLowerCase()] === unit;
}

function parseFigure(figure: string): string | number {
  return /^\d/.test(figure) ? figure.replaceAll(',', '') : parseNumberWords(figure);
}
