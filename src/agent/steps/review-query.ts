import { z } from 'zod';
import { Problem } from '../../base/problem.js';
import { missingColumnHints } from '../../checks/missing-column-hints.js';
import { parseModelReply } from '../../llm/parse-model-reply.js';
import { describeQueriedData } from '../prompt/queried-data.js';
import { rowSources } from '../provenance/list-sources.js';
import { provenanceOf } from '../provenance/provenance.js';
import { prepareQuery, queryDigest } from '../query/prepare-query.js';
import { findQuestionPeriods } from '../query/question-periods.js';
import { requestRepair } from '../recover.js';
import { questionWords } from '../request-texts.js';
import type { AgentState } from '../state.js';
import type { StepContext, StepResult } from '../step-context.js';

const verdictSchema = z.object({ fits: z.boolean(), problem: z.string().optional() });

/**
 * A check was uncertain, so a model compares the SQL with the question. If it gives no verdict, the finding stays as a
 * note.
 */
export async function reviewQuery(state: AgentState, context: StepContext): Promise<StepResult<'valid' | 'invalid'>> {
  const prepared = prepareQuery(state.interpretation, context);
  const { sql } = prepared;
  // A query that the engine is about to refuse is not worth a model call.
  if (missingColumnHints(sql, context.reader).length > 0) return { edge: 'valid' };
  const doubtSources = rowSources(prepared, context.reader);
  const prompt = await context.prompt(
    'review',
    await describeQueriedData(prepared.guarded.tables, state, context),
    {
      variables: {
        question: state.interpretation.title ?? questionWords(state),
        assumption: state.interpretation.assumption,
        today: context.calendar.today,
        periods: findQuestionPeriods(state, context).periods,
        sql,
      },
      provenance: provenanceOf(state.interpretation),
    },
    { variables: { doubts: state.interpretation.findings.map(({ repair }) => repair) }, provenance: doubtSources },
  );
  const verdict = await context
    .complete('sql', prompt, { schema: z.toJSONSchema(verdictSchema) })
    .then((completion) => parseModelReply(completion, verdictSchema))
    .catch((error: unknown) =>
      error instanceof Problem && !context.signal.aborted ? undefined : Promise.reject(error),
    );
  if (!verdict) return { edge: 'valid' };
  if (verdict.fits) return { edge: 'valid', interpretation: { findings: [] } };
  const repair = requestRepair(
    state,
    [verdict.problem, ...state.interpretation.findings.map((finding) => finding.repair)].join(' ').trim(),
    doubtSources,
    { repairRequested: [...state.generation.repairRequested, queryDigest(state.interpretation.query)] },
  );
  if (repair) return { edge: 'invalid', ...repair };
  // An empty result for a value that does not exist is a correct answer, and its note suggests a similar value.
  if (state.interpretation.findings.every(({ kind }) => kind === 'unknown_value')) return { edge: 'valid' };
  throw new Problem('query_does_not_fit');
}
