import { z } from 'zod';
import type { FoundPeriods } from '../../text/periods/find-periods.js';
import type { Period } from '../../text/periods/period.js';

/**
 * Matches `:start` and `:end`, quoted or not. It also matches other quoted text and comments, so that they are skipped.
 */
const periodPlaceholderPattern =
  /':(start|end)'|'[^']*'|"[^"]*"|`[^`]*`|--.*|\/\*[\s\S]*?\*\/|(?<![:\w]):(start|end)\b/g;

/** The question's period, if it has just one, with both ends. */
export function singleBoundedPeriod({ periods: [first, second], unresolved }: FoundPeriods): Period | undefined {
  return first?.period.start && first.period.end && !second && unresolved.length === 0 ? first.period : undefined;
}

/**
 * Lets the model write placeholders for the period, which code replaces with dates. A model can copy dates wrongly, and
 * dates are 25% to 50% of the output tokens.
 */
export function withPeriodPlaceholders<Reply>(schema: z.ZodType<Reply>, period: Period | undefined): z.ZodType<Reply> {
  if (!period) return schema;
  const fill = (key: string, value: unknown): unknown => {
    if (key === 'period' && value === 'asked') return period;
    if (key !== 'sql' || typeof value !== 'string') return value;
    return value.replace(
      periodPlaceholderPattern,
      (whole: string, quoted?: 'start' | 'end', bare?: 'start' | 'end') => {
        const side = quoted ?? bare;
        return side ? `'${period[side]}'` : whole;
      },
    );
  };
  return z.preprocess((reply) => JSON.parse(JSON.stringify(reply), fill), schema);
}
