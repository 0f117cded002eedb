import { z } from 'zod';
import { columnHintSchema } from '../../results/free-sql/column-hint.js';
import { semanticQuerySchema } from '../../semantic/queries/semantic-query.js';

export const agentQuerySchema = z.union([
  semanticQuerySchema,
  z.object({
    kind: z.literal('sql'),
    sql: z.string(),
    author: z.enum(['example', 'model', 'person']),
    columns: z.array(columnHintSchema).optional(),
  }),
]);

export const answerRouteSchema = z.enum(['direct', 'metric', 'sql']);

export type AgentQuery = Readonly<z.infer<typeof agentQuerySchema>>;
export type AnswerRoute = z.infer<typeof answerRouteSchema>;
