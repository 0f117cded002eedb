import type { AnalysisStepRun } from '../../analysis/analysis.js';
import type { Problem } from '../../base/problem.js';
import type { AnalysisOutcome, Answer, AnswerNote, CardParts } from '../outcome.js';
import { analysisKey } from '../plan/analysis-outcome.js';
import type { ExecutedStep } from '../plan/run-steps.js';
import { commonNotes } from '../query/notes.js';
import { withNoteSubjects } from '../query/period-notes.js';
import { queryAuthorship } from '../query/prepare-query.js';
import type { AgentState } from '../state.js';
import type { StepContext } from '../step-context.js';
import type { PlannedPart } from './planned-parts.js';

export interface AnsweredPart extends PlannedPart {
  readonly answer?: Answer;
  readonly problem?: Problem;
}

/** It has the shape of an analysis, so it is routed, stored, shared and exported as one is. */
export function buildPartsOutcome(
  card: Omit<CardParts, 'items'>,
  parts: readonly AnsweredPart[],
  analyses: readonly ExecutedStep[],
  state: AgentState,
  context: StepContext,
): AnalysisOutcome {
  const steps = [...parts.map(toStepRun), ...analyses.map(({ run }) => run)];
  const prepared = analyses.flatMap(({ statements }) => statements);
  const statements = [
    ...parts.flatMap(({ answer }) =>
      answer ? [{ sql: answer.sql, authorship: queryAuthorship(answer.query, context.reader.model) }] : [],
    ),
    ...prepared.map(({ sql, authorship }) => ({ sql, authorship })),
  ];
  const items = parts.map(({ role, answer }) => {
    if (!answer) return { role };
    const { result, ...withoutRows } = answer;
    return { role, answer: { ...withoutRows, followUps: [] } };
  });
  const hasSeveralEnds = parts.filter(({ role }) => role === 'summary').length > 1;
  const notes = [
    ...parts.flatMap((part) => partNotes(part, hasSeveralEnds)),
    ...commonNotes(
      state.interpretation,
      prepared.map(({ guarded }) => guarded),
      [],
      context,
    ),
  ];
  return {
    kind: 'analysis',
    analysis: {
      question: state.request.question,
      steps: steps.map((step, index) => ({ ...step, id: String(index + 1) })),
      findings: [],
      recommendations: [],
    },
    single: false,
    statements,
    key: analysisKey(statements, context),
    notes: notes.filter((note) => note.kind !== 'cached' || note === notes.find(({ kind }) => kind === 'cached')),
    parts: { ...card, items },
  };
}

function toStepRun({ question, title, answer, problem }: AnsweredPart): AnalysisStepRun {
  return {
    id: '',
    title: title ?? question,
    state: answer ? 'done' : 'failed',
    sql: answer ? [answer.sql] : [],
    tables: answer ? [{ result: answer.result, coverage: answer.coverage }] : [],
    error: problem?.message,
    detail: problem?.detail,
  };
}

/** The days of a trend, a target and a split need no notes beyond those of the figures that they stand beside. */
function partNotes({ role, answer }: AnsweredPart, namesMetrics: boolean): AnswerNote[] {
  if (!answer) return [];
  if (role !== 'summary' && role !== 'question')
    return answer.notes.filter(({ kind }) => ['masked', 'limited_rows', 'small_groups', 'truncated'].includes(kind));
  const of = answer.result.columns.flatMap(({ derived, names }) => (names && !derived ? [names] : []));
  return answer.notes.map((note) => (namesMetrics ? withNoteSubjects(note, of) : note));
}
