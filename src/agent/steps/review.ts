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
  try {
    const { fits, problem } = readReply(
      await context.complete('sql', messages, z.toJSONSchema(verdictSchema)),
      verdictSchema,
    );
    if (fits) return { edge: 'sound', findings: [] };
    const repair = sendBack(state, [problem, ...state.findings.map((finding) => finding.repair)].join(' ').trim());
    return repair ? { edge: 'fault', ...repair, sentBack: [...state.sentBack, keyOf(state.query)] } : { edge: 'sound' };
  } catch (error) {
    if (!(error instanceof Problem) || context.signal.aborted) throw error;
    return { edge: 'sound' };
  }
}
