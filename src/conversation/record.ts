import type { AuditRecord } from '../access/audit-record.js';
import { noHistory, type Recollection, subjectOf } from '../agent/history.js';
import type { Outcome, Work } from '../agent/outcome.js';
import type { Run } from '../agent/run.js';
import type { State } from '../agent/state.js';
import type { Visit } from './visit.js';

/** What the audit keeps of a run. */
export function auditFor({ state, steps }: Run): Pick<AuditRecord, 'outcome'> & Partial<AuditRecord> {
  const { outcome, question, query, plan, route, approved, usage } = state;
  const findings = outcome.kind === 'analysis' ? outcome : outcome.kind === 'report' ? outcome.findings : undefined;
  const works = worksIn(outcome);
  const sql = (findings?.statements ?? works).map((each) => each.sql);
  const results =
    findings?.analysis.steps.flatMap(({ tables }) => tables) ??
    works.flatMap((work) => ('result' in work ? [work as { result: { rows: unknown[] } }] : []));
  return {
    question,
    route: plan ? 'analysis' : query && route,
    sql: sql.length > 0 ? sql : query?.kind === 'sql' ? [query.sql] : undefined,
    approver: approved?.by,
    rows: results.length > 0 ? results.reduce((sum, { result }) => sum + result.rows.length, 0) : undefined,
    outcome: outcome.kind === 'failure' ? outcome.code : outcome.kind,
    usage,
    steps,
  };
}

/** The queries that an outcome shows, other than those of an analysis. */
export function worksIn(outcome: Outcome): readonly Work[] {
  switch (outcome.kind) {
    case 'answer':
      return [outcome];
    case 'explanation':
    case 'file':
      return [outcome.answer];
    case 'double_check':
      return [outcome.first, outcome.second];
    case 'approval':
      return outcome.steps.flatMap(({ works }) => works);
    case 'sql':
      return [outcome.work];
    default:
      return [];
  }
}

/** What the thread remembers of a run; nothing if it leaves the conversation where it was. */
export function recollect(
  { turn, place }: Visit,
  state: Run['state'],
  { fingerprint, open }: { fingerprint: string; open: boolean },
): Recollection | undefined {
  const { outcome, question, route, assumption, findings, sources, history, phrase, plan } = state;
  if (['small_talk', 'help', 'definition', 'file', 'report', 'explanation', 'double_check'].includes(outcome.kind))
    return undefined;
  // "Answer that anyway" would bring it before the model.
  if (outcome.kind === 'failure' && outcome.code === 'blocked_topic') return undefined;
  // Nobody typed the question of a schedule: it is the title of the owner's answer.
  const inGroup = !place.direct && (open || turn.event.kind !== 'fire');
  // A direct match is made of the words that the group has read, whoever may see its rows.
  const plain =
    route === 'direct' &&
    turn.event.kind === 'message' &&
    state.query?.kind === 'metric' &&
    state.clarifications.length === 0 &&
    (!(state.followUp || state.reuse) || subjectOf(history)?.shared === true);
  const [work] = plan ? [] : worksIn(outcome);
  return {
    turnId: turn.id,
    question,
    fingerprint,
    inGroup,
    ...(work && {
      query: work.query,
      period: work.periods[0],
      shown: { route, title: work.title, assumption, findings, phrase },
      sources,
      shared: inGroup && (open || plain),
    }),
    ...(outcome.kind === 'analysis' && { plan: plan?.filter((step) => step.do.kind !== 'python'), sources }),
    ...(outcome.kind === 'chat' && { said: outcome.text, sources }),
    ...(isLetdown(outcome) && { failed: true }),
  };
}

/** The asker got nothing, through no wish of their own. */
export function isLetdown(outcome: Outcome): boolean {
  return outcome.kind === 'needs_model' || (outcome.kind === 'failure' && outcome.code !== 'stopped');
}

/** A finished turn's state holds no rows. One that waits keeps what it needs to go on. */
export function lasting(state: Run['state']): State {
  const { outcome, errand } = state;
  return {
    ...state,
    errand: errand.kind === 'double_check' ? { kind: errand.kind } : errand,
    fetched: undefined,
    history: noHistory,
    attempts: [],
    problem: outcome.kind === 'failure' ? { code: outcome.code, message: outcome.message } : undefined,
    outcome: outcome.kind === 'clarify' || outcome.kind === 'approval' ? outcome : undefined,
  };
}
