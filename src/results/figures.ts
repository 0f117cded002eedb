import { nameSays } from './column-names.js';
import { agrees, type DateMention } from './date-mentions.js';
import { type DescribedColumn, describeColumns } from './describe.js';
import { Exact, exactOf } from './exact.js';
import { type Mention, mentionsIn } from './mentions.js';
import { momentOf } from './moment.js';
import type { Result } from './result.js';

/** What a writer was given. */
export interface Evidence {
  readonly results: readonly Result[];
  /** The facts, and any other text whose numbers and dates may be repeated: the question, the period. */
  readonly texts: readonly string[];
}

interface CheckedText {
  /** The sentences that passed, with their line breaks. */
  readonly text: string;
  readonly dropped: readonly string[];
}

interface Known {
  readonly value: Exact;
  readonly kind: Mention['kind'];
  /** It is a change, so its sign says which way things went. */
  readonly change: boolean;
}

/** "1 million" is how 1,490,000 rounds, but it is not what anyone would understand. */
const maxRoundingError = 0.1;

const sentences =
  /.+?(?:[。！？]+[”’」）]*|(?<!\b(?:vs|e\.g|i\.e|approx|No|Inc|Ltd|Co|Jan|Feb|Aug|Sept?|Oct|Nov|Dec))[.!?]+["”’)]*(?=\s)|$)\s*/g;
const listMarker = /^\s*(?:[-*•]\s+|\d\d?[.)]\s+|\d\d?、)?/;

/**
 * Keeps the sentences in which every number and date is one the writer was given, allowing for rounding and
 * magnitudes. It cannot tell whether a true figure is said of the right thing.
 */
export function checkFigures(text: string, evidence: Evidence): CheckedText {
  const { numbers, dates } = knownIn(evidence);
  const holds = (sentence: string): boolean => {
    const said = mentionsIn(sentence);
    return (
      said.dates.every((date) => dates.some((known) => agrees(date, known))) &&
      said.numbers.every(
        (mention) => numbers.some(matcherFor(mention)) || dates.some((date) => isYearOf(mention, date)),
      )
    );
  };

  const dropped: string[] = [];
  const lines = text.split(/\r?\n/).flatMap((line) => {
    const marker = listMarker.exec(line)?.[0] ?? '';
    const parts = line.slice(marker.length).match(sentences) ?? [];
    const kept = parts.filter(holds);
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

function matcherFor(mention: Mention): (known: Known) => boolean {
  const { value, hedge, sign, direction } = mention;
  // The zeros of "about 1,500,000" are not digits that were meant.
  const step =
    hedge && !value.isZero() ? Exact.max(mention.step, `1e${value.e - value.precision() + 1}`) : mention.step;
  const rounding = step.gt(1) ? Exact.min(step.div(2), value.times(maxRoundingError)) : step.div(2);
  const reach = Exact.max(rounding, hedge === 'about' && mention.kind === 'percent' ? value.times(0.05) : 0);
  const low = hedge === 'over' ? value : value.minus(hedge === 'under' ? Exact.min(step, value.div(4)) : reach);
  const high = hedge === 'under' ? value : value.plus(hedge === 'over' ? step : reach);

  return (known) => {
    if (known.kind !== mention.kind) return false;
    const negative = known.value.lt(0);
    if (sign === 'minus' ? !negative : negative && (sign === 'plus' || direction === 'up')) return false;
    if (direction === 'down' && known.change && !negative) return false;
    const size = known.value.abs();
    return value.isZero() ? size.isZero() : size.gte(low) && size.lte(high);
  };
}

function isYearOf({ value, kind, step }: Mention, { year }: DateMention): boolean {
  return kind === 'amount' && year !== undefined && step.eq(1) && value.eq(year);
}

function knownIn({ results, texts }: Evidence): { numbers: Known[]; dates: DateMention[] } {
  const numbers: Known[] = [];
  const written = new Set(texts);
  for (const result of results) {
    written.add(String(result.rows.length));
    for (const column of describeColumns(result)) {
      for (const name of [column.name, ...(column.names ?? [])]) written.add(name);
      for (const cell of new Set(result.rows.map((row) => row[column.index]))) {
        const value = column.role === 'measure' ? exactOf(cell) : null;
        if (value) numbers.push(...readingsOf(value, column));
        else if (cell && /[\d\p{Script=Han}]/u.test(cell)) written.add(spelled(cell, column));
      }
    }
  }

  const dates: DateMention[] = [];
  for (const text of written) {
    const mentions = mentionsIn(text);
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
function readingsOf(value: Exact, { name, format, unit, derived, inferred }: DescribedColumn): Known[] {
  const change = derived?.kind === 'change' || derived?.kind === 'change_rate';
  const amount: Known = { value, kind: 'amount', change };
  const kind = derived?.kind === 'change' ? 'points' : 'percent';
  if (format === 'percent') return [amount, { value: value.times(100), kind, change }];
  if (unit === '%') return [amount, { value, kind, change }];
  const scale = /^[千万亿百]+/.exec(unit ?? '')?.[0];
  if (scale) return [amount, { ...amount, value: value.times(mentionsIn(`1${scale}`).numbers[0]?.value ?? 1) }];
  if (!inferred || !nameSays(name, 'ratio')) return [amount];
  // Only the SQL, which the writer saw, says whether this rate is a fraction.
  return [amount, { value, kind, change }, { value: value.times(100), kind, change }, { value, kind: 'times', change }];
}

/** `202603`, or the 3 of a month column, as a date that reads as one. */
function spelled(cell: string, { role, nature, name }: DescribedColumn): string {
  const moment = role === 'time' && /^\d{6,8}$/.test(cell) ? momentOf(cell) : undefined;
  if (moment) return new Date(moment.ms).toISOString().slice(0, cell.length === 6 ? 7 : 10);
  if (nature === 'scale' && nameSays(name, 'month')) return `${cell} ${cell}月`;
  if (nature === 'scale' && nameSays(name, 'quarter')) return `${cell} Q${cell}`;
  return cell.slice(0, 500);
}
