import type { QueryDescription } from '../../../src/semantic/queries/describe-query.js';
import type { SemanticQuery } from '../../../src/semantic/queries/semantic-query.js';
import type { Language } from '../../../src/text/language.js';
import { listQueryText } from './list.js';
import { metricQueryText } from './query.js';
import { funnelQueryText, retentionQueryText } from './sequence.js';

/** A compiled query in plain words. */
export function semanticQueryText({ kind, query }: SemanticQuery, names: QueryDescription, language: Language): string {
  switch (kind) {
    case 'list':
      return listQueryText(query, names, language);
    case 'funnel':
      return funnelQueryText(query, names, language);
    case 'retention':
      return retentionQueryText(query, names, language);
    case 'metric':
      return metricQueryText(query, names, language);
  }
}
