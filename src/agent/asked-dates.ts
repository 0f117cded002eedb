import { z } from 'zod';
import type { FoundPeriods } from '../time/find-periods.js';
import type { Period } from '../time/period.js';

/** `:start` and `:end`, quoted or not. Other text in quotes and comments is matched too, so that it is passed over. */
const marks = /':(start|end)'|'[^']*'|"[^"]*"|`[^`]*`|--.*|\/\*[\s\S]*?\*\/|(?<![:\w]):(start|end)\b/g;

/** The question's period, if it has just one, with both ends. */
export function onlyPeriod({ periods: [first, second], unresolved }: FoundPeriods): Period | undefined {
  return first?.period.start && first.period.end && !second && unresolved.length === 0 ? first.period : undefined;
}

/**
 * Lets a reply point at that period, which code then writes in. A model can miscopy dates, and they are a quarter to a
 * half of the tokens that a person waits for.
 */
export function withDates<Reply>(schema: z.ZodType<Reply>, period: Period | undefined): z.ZodType<Reply> {
  if (!period) return schema;
  const fill = (key: string, value: unknown): unknown => {
    if (key === 'period' && value === 'asked') return period;
    if (key !== 'sql' || typeof value !== 'string') return value;
    return value.replace(marks, (whole: string, quoted?: 'start' | 'end', bare?: 'start' | 'end') => {
      const side = quoted ?? bare;
      return side ? `'${period[side]}'` : whole;
    });
  };
  return z.preprocess((reply) => JSON.parse(JSON.stringify(reply), fill), schema);
}
