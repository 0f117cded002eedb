import { z } from 'zod';
import { checkFindingSchema } from '../../checks/check-finding.js';
import { chartKinds } from '../../semantic/queries/chart-kind.js';
import { metricQuerySchema } from '../../semantic/queries/metric-query.js';
import { overviewQuerySchema } from '../../semantic/queries/overview-query.js';
import { periodSchema } from '../../text/periods/period.js';
import { agentQuerySchema } from '../query/agent-query.js';

const partQuestionSchema = z.object({
  /** The words of the message that belong to it. Its periods are read from these. */
  question: z.string(),
  query: agentQuerySchema,
  title: z.string().optional(),
  assumption: z.string().optional(),
  chart: z.enum(chartKinds).optional(),
  findings: z.array(checkFindingSchema).readonly().optional(),
  /** Set once it has run, for a schedule. */
  relativePeriod: z.object({ phrase: z.string(), period: periodSchema }).optional(),
});

/** What a card of several parts was asked for. */
export const partsRequestSchema = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('overview'), query: overviewQuerySchema }),
  z.object({ kind: z.literal('questions'), questions: z.array(partQuestionSchema).readonly() }),
  /** Whether one metric was unusual on the day that is the query's period. */
  z.object({ kind: z.literal('watch'), query: metricQuerySchema }),
]);

export type PartQuestion = Readonly<z.infer<typeof partQuestionSchema>>;
export type PartsRequest = Readonly<z.infer<typeof partsRequestSchema>>;
