import { z } from 'zod';
import { didYouMean } from '../../base/closest-match.js';
import { digest } from '../../base/digest.js';
import { UsageError, usageMessage } from '../../base/problem.js';
import { parseJsonLines, readNumberedLines, throwIfAnyMistakes } from './json-lines.js';

const nonEmptyText = z.string({ error: 'Give it as text.' }).trim().min(1, 'It is empty.');
const optional = <S extends z.ZodType>(schema: S): z.ZodType<NonNullable<z.output<S>> | undefined> =>
  schema.nullish().transform((value) => value ?? undefined);
const label = optional(z.union([nonEmptyText, z.number()], 'Give it as text or a number.').transform(String));
const cell = z
  .union([z.string(), z.number(), z.boolean(), z.null()], 'A cell is text, a number, true, false or null.')
  .refine(
    (value) => typeof value !== 'number' || Math.abs(value) <= Number.MAX_SAFE_INTEGER,
    'Put so long a number in quotes, or it loses digits.',
  )
  .transform((value) => (value === null ? null : String(value)));

const caseFields = {
  id: label,
  question: nonEmptyText,
  /** Null, with no `rows`: the question should be declined. */
  sql: nonEmptyText.nullish(),
  alternatives: optional(z.array(nonEmptyText)),
  rows: optional(
    z
      .array(z.array(cell, 'A row is a list of cells, such as ["East", 12].').min(1, 'It has no cells.'))
      .refine((rows) => rows.every(({ length }) => length === rows[0]?.length), 'The rows differ in length.'),
  ),
  ordered: optional(z.boolean()),
  evidence: optional(z.string().trim()),
  agent: label,
  db: label,
  as: optional(nonEmptyText),
  now: optional(nonEmptyText),
  dialogue: label,
  turn: optional(z.int()),
  category: label,
};

/** Extra keys are allowed, unless they look like a typo of a known key. */
const caseSchema = z
  .looseObject(caseFields)
  .superRefine((evalCase, context) => {
    const mistakes = [
      ...Object.keys(evalCase).map((key) => {
        const advice = Object.hasOwn(caseFields, key) ? '' : didYouMean(key, Object.keys(caseFields));
        return advice && `Unknown key "${key}".${advice}`;
      }),
      evalCase.sql === undefined && !evalCase.rows && 'Give "sql" or "rows", or "sql": null if it should be declined.',
      evalCase.sql && evalCase.rows && 'Give either "sql" or "rows".',
      evalCase.alternatives?.length &&
        !evalCase.sql &&
        !evalCase.rows &&
        'A question to be declined has no alternatives.',
      evalCase.turn !== undefined && !evalCase.dialogue && 'A "turn" needs the "dialogue" that it is part of.',
    ];
    for (const message of mistakes) if (message) context.addIssue({ code: 'custom', message });
  })
  .transform(
    (evalCase) =>
      Object.fromEntries(Object.entries(evalCase).filter(([key]) => Object.hasOwn(caseFields, key))) as EvalCaseFields,
  );

type EvalCaseFields = z.output<z.ZodObject<typeof caseFields>>;

export type EvalCase = EvalCaseFields & {
  readonly id: string;
  readonly line: number;
  /** A digest of the question and its expected answer. */
  readonly key: string;
};

/** The questions of one thread, in order. A question that stands alone is a dialogue of one. */
export type EvalDialogue = readonly [EvalCase, ...EvalCase[]];

/** Throws a `ConfigError` with the line of each mistake. */
export function readDialogues(file: string): EvalDialogue[] {
  const dialogues = new Map<string | number, [EvalCase, ...EvalCase[]]>();
  const lineOf = new Map<string, number>();
  const mistakes = parseJsonLines(file, readNumberedLines(file), caseSchema).flatMap(({ line, ...read }) => {
    const key = digest({ ...read, id: undefined, category: undefined });
    const evalCase = { ...read, id: read.id ?? `line-${line}`, line, key };
    const earlier = dialogues.get(evalCase.dialogue ?? line);
    const clash = (what: string, ...parts: unknown[]): string | undefined => {
      const name = JSON.stringify([what, parts]);
      if (lineOf.has(name)) return `Line ${lineOf.get(name)} has the same ${what}.`;
      return void lineOf.set(name, line);
    };
    const message =
      clash('id', evalCase.id) ??
      (evalCase.turn === undefined ? undefined : clash('dialogue and turn', evalCase.dialogue, evalCase.turn)) ??
      (earlier && findDialogueMismatch(earlier[0], evalCase));
    if (earlier) earlier.push(evalCase);
    else dialogues.set(evalCase.dialogue ?? line, [evalCase]);
    return message ? [{ file, line, ...usageMessage(message) }] : [];
  });
  throwIfAnyMistakes(mistakes);
  if (dialogues.size === 0) throw new UsageError(`${file} holds no questions.`);
  return [...dialogues.values()].map((turns) => turns.sort((a, b) => (a.turn ?? 0) - (b.turn ?? 0)));
}

/** Whole dialogues, until there are `size` questions. With one seed, a larger sample holds every smaller one. */
export function sampleDialogues(dialogues: readonly EvalDialogue[], size: number, seed: string): EvalDialogue[] {
  const shuffleKeys = dialogues.map((dialogue) => ({ dialogue, lot: digest(seed, dialogue[0].id) }));
  const selected = new Set<EvalDialogue>();
  let questions = 0;
  for (const { dialogue } of shuffleKeys.sort((a, b) => (a.lot < b.lot ? -1 : 1))) {
    if (questions >= size) break;
    selected.add(dialogue);
    questions += dialogue.length;
  }
  return dialogues.filter((dialogue) => selected.has(dialogue));
}

function findDialogueMismatch(first: EvalCase, evalCase: EvalCase): string | undefined {
  if ((evalCase.turn === undefined) !== (first.turn === undefined))
    return `Give a "turn" both here and on line ${first.line}, or on neither.`;
  const key = (['db', 'agent'] as const).find((name) => evalCase[name] !== first[name]);
  return key && `Its "${key}" is not that of line ${first.line}, in the same dialogue.`;
}
