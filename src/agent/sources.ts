import type { Statement } from '../access/audience.js';

/** A name or value that a prompt held, with a statement that someone must be able to run to know it. */
export interface Source extends Statement {
  readonly word: string;
  /** It is a number from a result, which a model may round or scale. */
  readonly figure?: boolean;
  /** Its statement reads a sensitive column unmasked. */
  readonly personal?: boolean;
}

/**
 * What a model took from its prompt into its reply. A query over tables that all may read can still carry a value
 * from a table that they may not, so these count when an answer's audience is judged.
 */
export function sourcesOf(reply: string, shown: readonly Source[], question: string): Source[] {
  const [written, asked] = [plainOf(reply), plainOf(question)];
  const given = numbersIn(question);
  const numbers = numbersIn(reply).filter((number) => !given.includes(number));
  const found = shown.filter(({ word, figure }) => {
    if (figure && numbers.some((number) => isRounding(number, Math.abs(Number(word))))) return true;
    const plain = plainOf(word);
    // Very short words and numbers turn up in any text by chance.
    return plain.length >= (/\p{Script=Han}/u.test(plain) ? 2 : 3) && written.includes(plain) && !asked.includes(plain);
  });
  return [...new Map(found.map((source) => [JSON.stringify(source), source])).values()];
}

/** Without what SQL and JSON add to quote it. */
function plainOf(text: string): string {
  return text.toLowerCase().replace(/['"\\]/g, '');
}

function numbersIn(text: string): number[] {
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
