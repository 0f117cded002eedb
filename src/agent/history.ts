import type { CheckFinding } from '../checks/check-finding.js';
import type { Period } from '../text/periods/period.js';
import type { AnalysisPlan } from './plan/plan.js';
import type { PromptSource } from './prompt/prompt-sources.js';
import type { AgentQuery, AnswerRoute } from './query/agent-query.js';

/** An earlier turn, without its rows. */
export interface HistoryEntry {
  readonly turnId: string;
  readonly question: string;
  readonly query?: AgentQuery;
  readonly period?: Period;
  /** The title, assumption and other details that were shown with the answer. */
  readonly shown?: {
    route: AnswerRoute;
    title?: string;
    assumption?: string;
    findings: CheckFinding[];
    phrase?: string;
  };
  /** The plan without its Python steps. */
  readonly plan?: AnalysisPlan;
  readonly failed?: boolean;
  /** What the model said, when it wrote no query. */
  readonly said?: string;
  readonly sources?: readonly PromptSource[];
  /** The fingerprint of the access rights that the turn ran with. */
  readonly fingerprint: string;
  /** The question was typed where the group could read it. */
  readonly inGroup: boolean;
  /** The query reveals nothing that the group may not know, so other members can follow up on it. */
  readonly shared?: boolean;
}

export interface ThreadHistory {
  readonly recent: readonly HistoryEntry[];
  /** Older questions. */
  readonly earlier: readonly string[];
}

export const emptyHistory: ThreadHistory = { recent: [], earlier: [] };

/** The turn that a follow-up builds on. Failed turns and chat replies are skipped. */
export function findFollowUpBase({ recent }: ThreadHistory): HistoryEntry | undefined {
  return recent.findLast(({ failed, said }) => !failed && !said);
}
