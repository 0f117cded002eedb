import { coverFilterSpellings, coverSqlSpellings, type SpellingNote } from '../../checks/values/cover-spellings.js';
import type { MetricFilter } from '../../semantic/queries/metric-query.js';
import { withScope } from '../../semantic/queries/semantic-query.js';
import type { StepContext } from '../step-context.js';
import type { AgentQuery } from './agent-query.js';

type SpellingServices = Pick<StepContext, 'reader' | 'valuesAfterApproval' | 'signal'>;

/**
 * The query to run for an approved one. Only the query as asked is stored, so that a schedule or a follow-up finds the
 * spellings of its own time. SQL that a person wrote or verified runs as it is.
 */
export async function coverQuerySpellings(
  query: AgentQuery,
  services: SpellingServices,
  fresh?: boolean,
): Promise<{ query: AgentQuery; notes: SpellingNote[] }> {
  if (query.kind !== 'sql') {
    const { request, notes } = await coverRequestSpellings(query.query, services, fresh);
    return { query: request === query.query ? query : withScope(query, { filters: request.filters }), notes };
  }
  if (query.author !== 'model') return { query, notes: [] };
  const { reader, valuesAfterApproval: values, signal } = services;
  const { sql, notes } = await coverSqlSpellings(query.sql, { reader, values, signal, fresh });
  return { query: sql === query.sql ? query : { ...query, sql }, notes };
}

/** The same for a metric query or a built-in analysis. */
export async function coverRequestSpellings<Request extends { readonly filters?: readonly MetricFilter[] }>(
  request: Request,
  { reader, valuesAfterApproval: values, signal }: SpellingServices,
  fresh?: boolean,
): Promise<{ request: Request; notes: SpellingNote[] }> {
  if (!request.filters?.length) return { request, notes: [] };
  const { filters, notes } = await coverFilterSpellings(request.filters, { reader, values, signal, fresh });
  return { request: { ...request, filters }, notes };
}
