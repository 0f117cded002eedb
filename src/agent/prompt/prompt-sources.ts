import { z } from 'zod';
import { exposedStatementSchema } from '../../access/data-exposure.js';

/** A name or value in a prompt. Only people who can run its statement may see it. */
export const promptSourceSchema = exposedStatementSchema.extend({
  word: z.string(),
  /** It is a number from a result, which a model may round or scale. */
  figure: z.boolean().optional(),
  /** Its statement reads a sensitive column unmasked. */
  personal: z.boolean().optional(),
});

export type PromptSource = Readonly<z.infer<typeof promptSourceSchema>>;

/**
 * The names and values that the model copied from its prompt into its reply. A query on public tables can still contain
 * a value from a restricted table, so these count when deciding who may see the answer.
 */
export function findUsedSources(reply: string, shown: readonly PromptSource[], question: string): PromptSource[] {
  const [written, asked] = [normalizeForMatch(reply), normalizeForMatch(question)];
  const given = extractNumbers(question);
  const numbers = extractNumbers(reply).filter((number) => !given.includes(number));
  const found = shown.filter(({ word, figure }) => {
    if (figure && numbers.some((number) => isRounding(number, Math.abs(Number(word))))) return true;
    const plain = normalizeForMatch(word);
    // Very short words and numbers turn up in any text by chance.
    return plain.length >= (/\p{Script=Han}/u.test(plain) ? 2 : 3) && written.includes(plain) && !asked.includes(plain);
  });
  return [...new Map(found.map((source) => [JSON.stringify(source), source])).values()];
}

/** Lower case, without the quotes and escapes of SQL and JSON. */
function normalizeForMatch(text: string): string {
  return text.toLowerCase().replace(/['"\\]/g, '');
}

function extractNumbers(text: string): number[] {
  const written = text.replace(/\d{4}-\d\d-\d\d/g, '').match(/\d+(?:,\d{3})*(?:\.\d+)?/g) ?? [];
  return written.map((number) => Number(number.replaceAll(',', '')));
}

/** 6601.15 may come back as 6,601, 6.6k or 0.66万. One digit says too little unless it is the value itself. */
function isRounding(number: number, value: number): boolean {
  const digitsOf = (each: number, places?: number): string => each.toExponential(places).replace(/\.|e.*/g, '');
  const digits = digitsOf(number);
  if (digits.length === 1) return number === value;
  return digitsOf(value, digits.length - 1) === digits || digitsOf(value).startsWith(digits);
}
