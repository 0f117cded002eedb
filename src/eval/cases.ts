import { z } from 'zod';
import { digest } from '../digest.js';
import { didYouMean } from '../nearest.js';
import { Problem } from '../problem.js';
import { linesIn, parseLines, refuseAny } from './json-lines.js';

const words = z.string({ error: 'Give it as text.' }).trim().min(1, 'It is empty.');
const optional = <S extends z.ZodType>(schema: S): z.ZodType<NonNullable<z.output<S>> | undefined> =>
  schema.nullish().transform((value) => value ?? undefined);
const label = optional(z.union([words, z.number()], 'Give it as text or a number.').transform(String));
const cell = z
  .union([z.string(), z.number(), z.boolean(), z.null()], 'A cell is text, a number, true, false or null.')
  .refine(
    (value) => typeof value !== 'number' || Math.abs(value) <= Number.MAX_SAFE_INTEGER,
    'Put so long a number in quotes, or it loses digits.',
  )
  .transform((value) => (value === null ? null : String(value)));

const fields = {
  id: label,
  question: words,
  /** Null, with no `rows`: the question should be declined. */
  sql: words.nullish(),
  alternatives: optional(z.array(words)),
  rows: optional(
    z
      .array(z.array(cell, 'A row is a list of cells, such as ["East", 12].').min(1, 'It has no cells.'))
      .refine((rows) => rows.every(({ length }) => length === rows[0]?.length), 'The rows differ in length.'),
  ),
  ordered: optional(z.boolean()),
  evidence: optional(z.string().trim()),
  agent: label,
  db: label,
  as: optional(words),
  now: optional(words),
  dialogue: label,
  turn: optional(z.int()),
  category: label,
};

/** Other keys are the author's own, unless they look like a slip for one of these. */
const caseSchema = z
  .looseObject(fields)
  .superRefine((each, context) => {
    const mistakes = [
      ...Object.keys(each).map((key) => {
        const advice = Object.hasOwn(fields, key) ? '' : didYouMean(key, Object.keys(fields));
        return advice && `Unknown key "${key}".${advice}`;
      }),
      each.sql === undefined && !each.rows && 'Give "sql" or "rows", or "sql": null if it should be declined.',
      each.sql && each.rows && 'Give either "sql" or "rows".',
      each.alternatives?.length && !each.sql && !each.rows && 'A question to be declined has no alternatives.',
      each.turn !== undefined && !each.dialogue && 'A "turn" needs the "dialogue" that it is part of.',
    ];
    for (const message of mistakes) if (message) context.addIssue({ code: 'custom', message });
  })
  .transform(
    (each) => Object.fromEntries(Object.entries(each).filter(([key]) => Object.hasOwn(fields, key))) as Fields,
  );

type Fields = z.output<z.ZodObject<typeof fields>>;

export type Case = Fields & {
  readonly id: string;
  readonly line: number;
  /** Changes with anything that is asked or expected. */
  readonly key: string;
};

/** The questions of one thread, in order. A question that stands alone is a dialogue of one. */
export type Dialogue = readonly [Case, ...Case[]];

/** Throws a `ConfigError` with the line of each mistake. */
export function readDialogues(file: string): Dialogue[] {
  const dialogues = new Map<string | number, [Case, ...Case[]]>();
  const lineOf = new Map<string, number>();
  const mistakes = parseLines(file, linesIn(file), caseSchema).flatMap(({ line, ...read }) => {
    const key = digest({ ...read, id: undefined, category: undefined });
    const each = { ...read, id: read.id ?? `line-${line}`, line, key };
    const earlier = dialogues.get(each.dialogue ?? line);
    const clash = (what: string, ...parts: unknown[]): string | undefined => {
      const name = JSON.stringify([what, parts]);
      if (lineOf.has(name)) return `Line ${lineOf.get(name)} has the same ${what}.`;
      return void lineOf.set(name, line);
    };
    const message =
      clash('id', each.id) ??
      (each.turn === undefined ? undefined : clash('dialogue and turn', each.dialogue, each.turn)) ??
      (earlier && strayFrom(earlier[0], each));
    if (earlier) earlier.push(each);
    else dialogues.set(each.dialogue ?? line, [each]);
    return message ? [{ file, line, message }] : [];
  });
  refuseAny(mistakes);
  if (dialogues.size === 0) throw new Problem('bad_request', `${file} holds no questions.`);
  return [...dialogues.values()].map((turns) => turns.sort((a, b) => (a.turn ?? 0) - (b.turn ?? 0)));
}

/** Whole dialogues, until there are `size` questions. With one seed, a larger sample holds every smaller one. */
export function sampleOf(dialogues: readonly Dialogue[], size: number, seed: string): Dialogue[] {
  const lots = dialogues.map((dialogue) => ({ dialogue, lot: digest(seed, dialogue[0].id) }));
  const drawn = new Set<Dialogue>();
  let questions = 0;
  for (const { dialogue } of lots.sort((a, b) => (a.lot < b.lot ? -1 : 1))) {
    if (questions >= size) break;
    drawn.add(dialogue);
    questions += dialogue.length;
  }
  return dialogues.filter((dialogue) => drawn.has(dialogue));
}

function strayFrom(first: Case, each: Case): string | undefined {
  if ((each.turn === undefined) !== (first.turn === undefined))
    return `Give a "turn" both here and on line ${first.line}, or on neither.`;
  const key = (['db', 'agent'] as const).find((name) => each[name] !== first[name]);
  return key && `Its "${key}" is not that of line ${first.line}, in the same dialogue.`;
}
