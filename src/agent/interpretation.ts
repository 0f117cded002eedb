import { z } from 'zod';
import { checkFindingSchema } from '../checks/check-finding.js';
import { chartKinds } from '../semantic/queries/chart-kind.js';
import { partsRequestSchema } from './parts/parts-request.js';
import { planSchema } from './plan/plan.js';
import { provenanceSchema } from './provenance/provenance.js';
import { agentQuerySchema, answerRouteSchema } from './query/agent-query.js';

/** How a question was understood: the query, the plan or the parts that answers it, and what is shown with the answer. */
export const interpretationSchema = z.object({
  query: agentQuerySchema.optional(),
  plan: planSchema.optional(),
  parts: partsRequestSchema.optional(),
  route: answerRouteSchema,
  /** The words that named the query's period. */
  periodPhrase: z.string().optional(),
  /** The query edits the thread's last one. */
  followUp: z.boolean(),
  /** The asker chose to remove one of the question's filters. */
  widened: z.boolean(),
  title: z.string().optional(),
  assumption: z.string().optional(),
  chart: z.enum(chartKinds).optional(),
  findings: z.array(checkFindingSchema).readonly(),
  /** What the prompts behind the query and its words held. Read it with `provenanceOf`. */
  provenance: provenanceSchema.optional(),
  appliedPreferences: z.array(z.string()).readonly(),
  /** The stored reading that it came from, or that it became. */
  reading: z.object({ key: z.string(), reused: z.boolean() }).optional(),
  /** The knowledge that the model was shown, by source. */
  cited: z.array(z.string()).readonly(),
});

export type Interpretation = Readonly<z.infer<typeof interpretationSchema>>;
