import type { Answer, AnswerNote, TurnOutcome } from '../../agent/outcome.js';
import type { ProblemDetail } from '../../base/problems/definition.js';
import { addDays } from '../../text/periods/days.js';

interface LateData {
  /** The last day that is whole. */
  readonly through: string;
  /** No day of the period is loaded, so its figure would be a zero that is not true. */
  readonly isEmpty: boolean;
}

/** The answers that an outcome's main figures come from. */
export function mainAnswers(outcome: TurnOutcome): Omit<Answer, 'result'>[] {
  if (outcome.kind === 'answer') return [outcome];
  const items = outcome.kind === 'analysis' ? (outcome.parts?.items ?? []) : [];
  return items.flatMap(({ role, answer }) => (answer && (role === 'summary' || role === 'question') ? [answer] : []));
}

/** Undefined unless a past day that the outcome needs is known not to be loaded. Today's rows are not waited for. */
export function findLateData(outcome: TurnOutcome, today: string): LateData | undefined {
  const refusals =
    outcome.kind === 'failure'
      ? [outcome]
      : outcome.kind === 'analysis'
        ? [...(outcome.parts?.leftOut ?? []), ...outcome.analysis.steps]
        : [];
  const late = [
    ...refusals.flatMap(({ detail }) => lastWholeDayOf(detail) ?? []).map((through) => ({ through, isEmpty: false })),
    ...mainAnswers(outcome).flatMap(({ awaitsData, periods: [period], notes }) =>
      awaitsData && (period?.start ?? '') < today
        ? notes
            .flatMap((note) => lastWholeDay(note) ?? [])
            .map((through) => ({
              through,
              isEmpty: outcome.kind === 'answer' && isAllMissing(notes, period?.start),
            }))
        : [],
    ),
  ];
  // An overview gives no false zero, so it is not held up each day by one table that is always days behind.
  const earliest = outcome.kind === 'analysis' && outcome.parts?.kind === 'overview' ? addDays(today, -2) : '';
  return late
    .filter(({ through }) => through >= earliest && through < addDays(today, -1))
    .sort((a, b) => b.through.localeCompare(a.through))[0];
}

function lastWholeDayOf(detail: ProblemDetail | undefined): string | undefined {
  return detail?.code === 'period_has_no_complete_day' ? (detail.parameters.through as string) : undefined;
}

function lastWholeDay(note: AnswerNote): string | undefined {
  if (note.kind !== 'data_end' || !note.lastDay || note.state === 'outdated') return undefined;
  return note.state === 'in_part' ? addDays(note.lastDay, -1) : note.lastDay;
}

function isAllMissing(notes: readonly AnswerNote[], start: string | null | undefined): boolean {
  return notes.some((note) => note.kind === 'data_end' && !note.of && (note.lastDay ?? '9') < (start ?? ''));
}
