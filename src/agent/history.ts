import { z } from 'zod';
import { periodSchema } from '../text/periods/period.js';
import { interpretationSchema } from './interpretation.js';
import { partsRequestSchema } from './parts/parts-request.js';
import { planSchema } from './plan/plan.js';
import { type Provenance, provenanceOf, provenanceSchema, saidInPrivate } from './provenance/provenance.js';
import { agentQuerySchema } from './query/agent-query.js';

/** An earlier turn, without its rows. */
const historyEntrySchema = z.object({
  turnId: z.string(),
  question: z.string(),
  query: agentQuerySchema.optional(),
  period: periodSchema.optional(),
  /** The title, assumption and other details that were shown with the answer. */
  shown: interpretationSchema
    .pick({ route: true, title: true, assumption: true, findings: true, periodPhrase: true, reading: true })
    .optional(),
  /** The plan without its Python steps. */
  plan: planSchema.optional(),
  parts: partsRequestSchema.optional(),
  failed: z.boolean().optional(),
  /** What the model said, when it wrote no query. */
  said: z.string().optional(),
  /** What the prompts behind the query, the plan or `said` held. */
  provenance: provenanceSchema.optional(),
  /** The fingerprint of the access rights that the turn ran with. */
  fingerprint: z.string(),
  /** Its reply is left out, because the semantic model or the person's grants have changed since. */
  outdated: z.boolean().optional(),
  /** The question was typed where the group could read it. */
  inGroup: z.boolean(),
  /** The query reveals nothing that the group may not know, so other members can follow up on it. */
  shared: z.boolean().optional(),
});

export const threadHistorySchema = z.object({
  recent: z.array(historyEntrySchema).readonly(),
  /** Older questions. */
  earlier: z.array(z.string()).readonly(),
  /** All of those were typed where the group could read them. */
  earlierInGroup: z.boolean().optional(),
});

export type HistoryEntry = Readonly<z.infer<typeof historyEntrySchema>>;
export type ThreadHistory = Readonly<z.infer<typeof threadHistorySchema>>;

export const emptyHistory: ThreadHistory = { recent: [], earlier: [] };

export function withoutReply({ turnId, question, inGroup, fingerprint }: HistoryEntry): HistoryEntry {
  return { turnId, question, inGroup, fingerprint };
}

export function historyQuestionSources({ inGroup }: HistoryEntry): Provenance {
  return inGroup ? [] : saidInPrivate;
}

export function historyReplySources(entry: HistoryEntry): Provenance {
  // A reply that the group has already read needs no record.
  const isKnown = !(entry.query ?? entry.plan ?? entry.parts ?? entry.said) || (entry.shared && !entry.provenance);
  return [...historyQuestionSources(entry), ...(isKnown ? [] : provenanceOf(entry))];
}

export function earlierQuestionSources({ earlier, earlierInGroup }: ThreadHistory): Provenance {
  return earlier.length === 0 || earlierInGroup ? [] : saidInPrivate;
}

/** Whether the latest message got no query. A follow-up then cannot be read as an edit of an older one. */
export function endsWithMiss({ recent }: ThreadHistory): boolean {
  return Boolean(recent.at(-1)?.failed || recent.at(-1)?.said);
}

/** The latest turn that was answered. Failed turns and chat replies are skipped. */
export function findFollowUpBase({ recent }: ThreadHistory): HistoryEntry | undefined {
  return recent.findLast(({ failed, said }) => !failed && !said);
}
