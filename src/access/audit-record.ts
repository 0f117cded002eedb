import type { MetricQuery } from '../semantic/queries/metric-query.js';

/** What was done, by whom and under which grants. It holds no result value and no secret. */
export interface AuditRecord {
  readonly traceId: string;
  /** `ask`, `export`, `share`, `decide`, `bind` and so on. */
  readonly action: string;
  readonly person: string;
  readonly email?: string;
  /** The name of the API key that acted as the person. */
  readonly apiKey?: string;
  readonly bot: string;
  readonly chatId: string;
  /** The chat whose agent binding was used, if it differs from `chatId`. */
  readonly homeChat?: string;
  readonly agent?: string;
  /** The chat's other agents that its plan read. */
  readonly otherAgents?: readonly string[];
  readonly question?: string;
  readonly route?: string;
  /** Why the question was left to the model, and which of its words were not understood. */
  readonly unmatched?: { readonly reason: string; readonly words: readonly string[] };
  readonly sql?: readonly string[];
  /** The question was about an uploaded file, and not the agent's datasource. */
  readonly onFile?: boolean;
  /** The metric query that a model read the question as. */
  readonly modelReading?: MetricQuery;
  /** What a person said was wrong with an answer. */
  readonly comment?: string;
  /** The SQL that a reviewer verified. */
  readonly verifiedSql?: string;
  /** What the model asked to see before it answered. */
  readonly looks?: readonly { readonly kind: string }[];
  /** Positions in the agent's `access` list. */
  readonly grants?: readonly number[];
  readonly approver?: string;
  readonly rows?: number;
  /** The kind of outcome, or the code of the problem. */
  readonly outcome: string;
  readonly privately?: boolean;
  /** The earlier turn that this one acts on. */
  readonly about?: string;
  readonly usage?: { readonly modelCalls: number; readonly promptTokens: number; readonly completionTokens: number };
  /** The length of the voice message that was transcribed. Most such models are paid by it. */
  readonly voiceMs?: number;
  readonly steps?: readonly { readonly step: string; readonly ms: number }[];
}
