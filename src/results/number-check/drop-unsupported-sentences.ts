import type { Result } from '../../sql/result.js';
import { columnNameSuggests } from '../../text/column-name-hints.js';
import { ExactDecimal, parseDecimal } from '../../text/exact-decimal.js';
import { addUnits } from '../../text/periods/arithmetic.js';
import { addDays } from '../../text/periods/days.js';
import { parseWallClockTime } from '../../text/periods/wall-clock-time.js';
import { type DescribedColumn, describeColumns } from '../describe-columns.js';
import { type DateMention, dateMentionMatches } from './date-mentions.js';
import { extractNumbersAndDates, type NumberMention } from './number-mentions.js';

/** The data that the model was given to write its text from. */
export interface NumberEvidence {
  readonly results: readonly Result[];
  /** The facts, and any other text whose numbers and dates may be repeated: the question, the period. */
  readonly texts: readonly string[];
}

interface NumberCheckResult {
  /** The sentences that passed, with their line breaks. */
  readonly text: string;
  readonly dropped: readonly string[];
}

interface KnownNumber {
  readonly value: ExactDecimal;
  readonly kind: NumberMention['kind'];
  /** It is a change, so its sign says which way things went. */
  readonly change: boolean;
}

/** 1,490,000 rounds to "1 million", but that would mislead, so the relative error is limited too. */
const maxRoundingError = 0.1;

const sentencePattern =
  /.+?(?:[。！？]+[”’」）]*|(?<!\b(?:vs|e\.g|i\.e|approx|No|Inc|Ltd|Co|Jan|Feb|Aug|Sept?|Oct|Nov|Dec))[.!?]+["”’)]*(?=\s)|$)\s*/g;
const listMarker = /^\s*(?:[-*•]\s+|\d\d?[.)]\s+|\d\d?、)?/;

/**
 * Keeps only the sentences whose numbers and dates all occur in the evidence, allowing for rounding and magnitudes. It
 * cannot tell whether a correct number is attached to the right subject.
 */
export function dropUnsupportedSentences(text: string, evidence: NumberEvidence): NumberCheckResult {
  const { numbers, dates } = collectKnownValues(evidence);
  const isSupported = (sentence: string): boolean => {
    const mentioned = extractNumbersAndDates(sentence);
    return (
      mentioned.dates.every((date) => dates.some((known) => dateMentionMatches(date, known))) &&
      mentioned.numbers.every(
        (mention) => numbers.some(createNumberMatcher(mention)) || dates.some((date) => matchesYear(mention, date)),
      )
    );
  };

  const dropped: string[] = [];
  const lines = text.split(/\r?\n/).flatMap((line) => {
    const marker = listMarker.exec(line)?.[0] ?? '';
    const parts = line.slice(marker.length).match(sentencePattern) ?? [];
    const kept = parts.filter(isSupported);
    dropped.push(...parts.filter((part) => !kept.includes(part)).map((part) => part.trim()));
    return parts.length > 0 && kept.length === 0 ? [] : [(marker + kept.join('')).trimEnd()];
  });
  return {
    text: lines
      .join('\n')
      .replace(/\n{3,}/g, '\n\n')
      .trim(),
    dropped,
  };
}

function createNumberMatcher(mention: NumberMention): (known: KnownNumber) => boolean {
  const { value, hedge, sign, direction } = mention;
  // The trailing zeros of "about 1,500,000" are not significant digits.
  const step =
    hedge && !value.isZero() ? ExactDecimal.max(mention.step, `1e${value.e - value.precision() + 1}`) : mention.step;
  const rounding = step.gt(1) ? ExactDecimal.min(step.div(2), value.times(maxRoundingError)) : step.div(2);
  const tolerance = ExactDecimal.max(rounding, hedge === 'about' && mention.kind === 'percent' ? value.times(0.05) : 0);
  const low =
    hedge === 'over' ? value : value.minus(hedge === 'under' ? ExactDecimal.min(step, value.div(4)) : tolerance);
  const high = hedge === 'under' ? value : value.plus(hedge === 'over' ? step : tolerance);

  return (known) => {
    if (known.kind !== mention.kind) return false;
    const negative = known.value.lt(0);
    if (sign === 'minus' ? !negative : negative && (sign === 'plus' || direction === 'up')) return false;
    if (direction === 'down' && known.change && !negative) return false;
    const size = known.value.abs();
    return value.isZero() ? size.isZero() : size.gte(low) && size.lte(high);
  };
}

function matchesYear({ value, kind, step }: NumberMention, { year }: DateMention): boolean {
  return kind === 'amount' && year !== undefined && step.eq(1) && value.eq(year);
}

function collectKnownValues({ results, texts }: NumberEvidence): { numbers: KnownNumber[]; dates: DateMention[] } {
  const numbers: KnownNumber[] = [];
  const written = new Set(texts);
  for (const result of results) {
    written.add(String(result.rows.length));
    for (const column of describeColumns(result)) {
      for (const name of [column.name, ...(column.names ?? [])]) written.add(name);
      for (const cell of new Set(result.rows.map((row) => row[column.index]))) {
        const value = column.role === 'measure' ? parseDecimal(cell) : null;
        if (value) numbers.push(...quotableForms(value, column));
        else if (cell && /[\d\p{Script=Han}]/u.test(cell)) written.add(expandDateCell(cell, column));
      }
    }
  }

  const dates: DateMention[] = [];
  for (const text of written) {
    const mentions = extractNumbersAndDates(text);
    dates.push(...mentions.dates);
    for (const { value, kind, sign } of mentions.numbers) {
      numbers.push({ value: sign === 'minus' ? value.neg() : value, kind, change: sign !== undefined });
      if (kind === 'amount' && value.isInteger() && value.gte(1900) && value.lte(2100))
        dates.push({ year: value.toNumber() });
    }
  }
  return { numbers, dates };
}

/** The ways a cell may rightly be quoted. */
function quotableForms(value: ExactDecimal, { name, format, unit, derived, inferred }: DescribedColumn): KnownNumber[] {
  const change = derived?.kind === 'change' || derived?.kind === 'change_rate';
  const amount: KnownNumber = { value, kind: 'amount', change };
  const kind = derived?.kind === 'change' ? 'points' : 'percent';
  if (format === 'percent') return [amount, { value: value.times(100), kind, change }];
  if (unit === '%') return [amount, { value, kind, change }];
  const scale = /^[千万亿百]+/.exec(unit ?? '')?.[0];
  if (scale)
    return [amount, { ...amount, value: value.times(extractNumbersAndDates(`1${scale}`).numbers[0]?.value ?? 1) }];
  if (!inferred || !columnNameSuggests(name, 'ratio')) return [amount];
  // Only the SQL, which the model saw, says whether this rate is a fraction, so all forms are accepted.
  return [amount, { value, kind, change }, { value: value.times(100), kind, change }, { value, kind: 'times', change }];
}

/** Rewrites `202603`, or the 3 of a month column, so that it is recognised as a date. */
function expandDateCell(cell: string, { role, nature, name, grain }: DescribedColumn): string {
  // A bucket may be named by its first and last day.
  if (grain && /^\d{4}-\d\d-\d\d$/.test(cell)) return `${cell} | ${addDays(addUnits(cell, grain, 1), -1)}`;
  const moment = role === 'time' && /^\d{6,8}$/.test(cell) ? parseWallClockTime(cell) : undefined;
  if (moment) return new Date(moment.ms).toISOString().slice(0, cell.length === 6 ? 7 : 10);
  if (nature === 'scale' && columnNameSuggests(name, 'month')) return `${cell} ${cell}月`;
  if (nature === 'scale' && columnNameSuggests(name, 'quarter')) return `${cell} Q${cell}`;
  return cell.slice(0, 500);
}
