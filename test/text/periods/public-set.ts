import { readFileSync } from 'node:fs';
import { addUnits, shiftBack, unitsToShift } from '../../../src/text/periods/arithmetic.js';
import { addMonths } from '../../../src/text/periods/days.js';
import { findPeriods } from '../../../src/text/periods/find-periods.js';
import type { Period } from '../../../src/text/periods/period.js';
import { sharedPath } from '../../support/prerequisites.js';

interface Row {
  lang: string;
  text: string;
  reference: string;
  expression: string;
  mod?: string;
  expected: { start: string; end: string }[];
}

type Label = Row['expected'][number];

const isRange = (row: Row) => /[到至~–-]|\b(to|till|until|through|between)\b/.test(row.expression);
const hasYear = (row: Row) => /\d{4}|年/.test(row.expression);

/** Where the design reads a phrase otherwise than the set's authors: what each rule makes of their label. */
const overrules: Record<string, (label: Label, row: Row) => Label[]> = {
  'a range includes all of its last day, month, quarter or year': (label, row) =>
    isRange(row)
      ? (['day', 'month', 'quarter', 'year'] as const)
          .filter((unit) => unit === 'day' || (label.start.endsWith('-01') && label.end.endsWith('-01')))
          .map((unit) => ({ ...label, end: addUnits(label.end, unit, 1) }))
      : [],
  'a named period is the whole period': (label, row) =>
    /^(今年|this year)$/.test(row.expression) ? [{ ...label, end: addMonths(label.start, 12) }] : [],
  'with no year, it is the latest that has begun': (label, row) =>
    !hasYear(row) && !/next|this|[本下明]/.test(row.expression) && label.start > row.reference
      ? [/^week/.test(row.expression) ? unitsToShift('week', 52) : unitsToShift('year', 1)].map(
          (shift) => shiftBack(label, shift) as Label,
        )
      : [],
};

/** Phrases that are no reporting period, or that cannot be read for sure. These are meant to stay unresolved. */
const outOfScope: Record<string, (row: Row) => boolean> = {
  'a holiday, an era or the lunar calendar': ({ expression }) =>
    /easter|christmas|halloween|patrick|eid|(independence|labor|year) day|神龙|康熙|民国|雍正/.test(expression),
  'a vague part of a period': ({ mod, expression }) =>
    mod !== undefined || /earlier|later|remaining|middle|start of|less than|最近|半周/.test(expression),
  'a part of a code or an address': ({ text, expression }) => text.includes(`-${expression}`),
  'a century, a decade or a fortnight': ({ expression }) => /century|世纪|decade|\d0 ?s$|fortnight/.test(expression),
  'digits that read as day and month either way, or with a two-digit year': ({ expression }) =>
    /(?<![\d/.-])(0?[1-9]|1[0-2])[/.-](0?[1-9]|1[0-2])(?!\d)|^\d\d\/\d\d\/\d\d$/.test(expression),
  'counted from something that the text does not name': ({ expression }) =>
    /^(the (week|month|day (before|after))|weekend|next \d.*)$/.test(expression),
  'weeks, months or years counted from another day': ({ expression }) =>
    /(weeks|months|years) (since|from|after)|days (on|from now)/.test(expression),
};

const matches = (period: Period, labels: Label[]) =>
  labels.some(({ start, end }) => start === period.start && end === period.end);

export function judgePublicSet() {
  const rows = ['zh', 'en'].flatMap((language) =>
    readFileSync(sharedPath('data', 'time', `${language}.jsonl`), 'utf8')
      .trim()
      .split('\n')
      .map((line): Row => JSON.parse(line)),
  );
  return rows.map((row) => {
    const calendar = { today: row.reference.slice(0, 10), timezone: 'UTC', weekStart: 1, fiscalYearStart: 1 };
    const found = findPeriods(row.text, calendar).periods.map(({ period }) => period);
    const judged = (verdict: 'right' | 'overruled' | 'unresolved' | 'wrong', why?: string) => ({
      expression: row.expression,
      verdict,
      why,
    });
    if (found.length === 0)
      return judged(
        'unresolved',
        Object.keys(outOfScope).find((why) => outOfScope[why]?.(row)),
      );
    if (found.some((period) => matches(period, row.expected))) return judged('right');
    const rule = Object.keys(overrules).find((why) =>
      found.some((period) =>
        matches(
          period,
          row.expected.flatMap((label) => overrules[why]?.(label, row) ?? []),
        ),
      ),
    );
    return rule ? judged('overruled', rule) : judged('wrong');
  });
}
