import type { TextAtom } from '../../../text/atoms.js';
import { englishCardinalPattern } from '../../../text/number-words.js';
import { parseNumeral, scaleExponent } from '../../../text/parse-numeral.js';
import type { TokenMeaning } from './token.js';

const chineseDigits = '一二三四五六七八九';
const scales = 'k|thousand|m|million|billion|百|千|w|万|十万|百万|千万|亿';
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
  `^([$¥€])?(${digits}|${words}) ?(${scales})? ?(${Object.keys(units).join('|').replace('$', '\\$')})?$`,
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
    const value = parseNumeral(figure)
      .value.times(10 ** scaleExponent(scale))
      .div(unit === '%' ? 100 : 1);
    yield { end: start + offset + 1, meaning: { kind: 'number', value: value.toNumber(), ...(unit && { unit }) } };
  }
}

/** Whether an amount in `unit` can be compared with a metric in `metricUnit`. */
export function isSameCurrency(unit: string, metricUnit: string | undefined): boolean {
  return unit !== '%' && (metricUnit === undefined || units[metricUnit.toLowerCase()] === unit);
}
