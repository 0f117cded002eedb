import { type ExactDecimal, stripFloatNoise } from '../../text/exact-decimal.js';
import type { Language } from '../../text/language.js';
import type { DescribedColumn } from '../describe-columns.js';

export type NumberStyle = Pick<DescribedColumn, 'format' | 'unit' | 'decimals'>;

const currencySymbols: Readonly<Record<string, string>> = {
  USD: '$',
  CNY: '¥',
  RMB: '¥',
  EUR: '€',
  GBP: '£',
  INR: '₹',
  KRW: '₩',
  JPY: 'JP¥',
  HKD: 'HK$',
  TWD: 'NT$',
  SGD: 'S$',
  AUD: 'A$',
  CAD: 'CA$',
};

const magnitudes: Readonly<Record<Language, readonly (readonly [power: number, suffix: string])[]>> = {
  en: [
    [12, 'T'],
    [9, 'B'],
    [6, 'M'],
    [3, 'K'],
  ],
  'zh-CN': [
    [12, '万亿'],
    [8, '亿'],
    [4, '万'],
  ],
};

/** In full: `$1,543,210.50`, `12.4%`. */
export function formatNumber(value: ExactDecimal, style: NumberStyle): string {
  const clean = stripFloatNoise(value);
  const size = (style.format === 'percent' ? clean.times(100) : clean).abs();
  return withUnit(value, formatDigits(size, style.decimals, style.format === 'percent'), style);
}

/** With its sign: `+12.4%`. */
export function formatSignedNumber(value: ExactDecimal, style: NumberStyle): string {
  return `${value.gt(0) ? '+' : ''}${formatNumber(value, style)}`;
}

/** Abbreviated: `$1.54M`, `¥154.3万`. More `digits` keep close axis ticks distinct. */
export function formatCompactNumber(
  value: ExactDecimal,
  style: NumberStyle,
  language: Language,
  digits?: number,
): string {
  const size = value.abs().toSignificantDigits(digits ?? (language === 'en' ? 3 : 4));
  const magnitude = magnitudes[language].find(([power]) => size.e >= power);
  // A unit such as 万元 is scaled already.
  const scaled = /^[千万亿百]|^(k|m|thousands?|millions?)\b/i.test(style.unit ?? '');
  if (!magnitude || style.format === 'percent' || scaled || size.e >= 15) return formatNumber(value, style);
  const [power, suffix] = magnitude;
  const mantissa = value.abs().div(10 ** power);
  const rounded = digits || language === 'en' ? size.div(10 ** power) : mantissa.toDP(mantissa.lt(10) ? 2 : 1);
  return withUnit(value, rounded.toFixed() + suffix, style);
}

/** The symbol that goes before the digits, such as `$`. Undefined if the unit has none. */
export function currencySymbol(unit: string | undefined): string | undefined {
  if (!unit) return undefined;
  return Object.hasOwn(currencySymbols, unit) ? currencySymbols[unit] : /\p{Sc}$/u.test(unit) ? unit : undefined;
}

function formatDigits(size: ExactDecimal, decimals: number, percent: boolean): string {
  if (size.isZero()) return size.toFixed(decimals);
  if (size.e < -8 || size.e > 65) return size.toSignificantDigits(3).toExponential();
  let places = decimals;
  // Rounding must not show a non-zero value as 0, or a value below 100% as 100%.
  if (size.lt(10 ** (1 - Math.max(decimals, 1))) && size.decimalPlaces() > decimals)
    places = Math.max(decimals, size.toSignificantDigits(percent ? 2 : 3).decimalPlaces());
  while (percent && size.lt(100) && size.toDP(places).eq(100)) places += 1;
  const [whole = '', fraction] = size.toFixed(places).split('.');
  return whole.replace(/\B(?=(\d{3})+$)/g, ',') + (fraction ? `.${fraction}` : '');
}

function withUnit(value: ExactDecimal, digits: string, { format, unit }: NumberStyle): string {
  const sign = value.lt(0) ? '-' : '';
  if (format === 'percent') return `${sign}${digits}%`;
  const symbol = currencySymbol(unit);
  if (symbol || !unit) return `${sign}${symbol ?? ''}${digits}`;
  return `${sign}${digits}${/^[a-z]/i.test(unit) ? ' ' : ''}${unit}`;
}
