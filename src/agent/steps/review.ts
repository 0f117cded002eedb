import { z } from 'zod';
import { readReply } from '../../llm/read-reply.js';
import { Problem } from '../../problem.js';
import { misplacedIn } from '../../results/checks/misplaced.js';
import { periodsIn } from '../asked-periods.js';
import type { Context, Move } from '../context.js';
import { sendBack } from '../recover.js';
import type { State } from '../state.js';
import { keyOf, prepare } from '../statement.js';

const verdictSchema = z.object({ fits: z.boolean(), problem: z.string().optional() });

/** A check left doubt, so a model compares the SQL with the question. With no verdict, the doubt stays as a note. */
export async function review(state: State, context: Context): Promise<Move<'sound' | 'fault'>> {
  const { sql } = prepare(state, context);
  // A query that the engine is about to refuse is not worth a model call.
  if (misplacedIn(sql, context.reader).length > 0) return { edge: 'sound' };
  const messages = await context.prompt('review', {
    question: state.title ?? state.question,
    periods: periodsIn(state, context).periods,
    sql,
    doubts: state.findings.map(({ repair }) => repair),
  });
  const verdict = await context
    .complete('sql', messages, { schema: z.toJSONSchema(verdictSchema) })
    .then((completion) => readReply(completion, verdictSchema))
    .catch((error: unknown) =>
      error instanceof Problem && !context.signal.aborted ? undefined : Promise.reject(error),
    );
  if (!verdict) return { edge: 'sound' };
  if (verdict.fits) return { edge: 'sound', findings: [] };
  const repair = sendBack(
    state,
    [verdict.problem, ...state.findings.map((finding) => finding.repair)].join(' ').trim(),
  );
  if (repair) return { edge: 'fault', ...repair, sentBack: [...state.sentBack, keyOf(state.query)] };
  // No rows for a value that is not stored is a true answer, and its note offers the near one.
  if (state.findings.every(({ kind }) => kind === 'unknown_value')) return { edge: 'sound' };
  throw new Problem('sql_invalid', 'The query still did not fit the question after its repairs.');
}
