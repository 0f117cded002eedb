import type { MetricQuery } from '../../semantic/metric-query.js';

export type AgentQuery =
  | { readonly kind: 'metric'; readonly query: MetricQuery }
  | { readonly kind: 'sql'; readonly sql: string; readonly author: 'example' | 'model' | 'person' };

export type AnswerRoute = 'direct' | 'metric' | 'sql';
