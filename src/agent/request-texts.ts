import type { AgentState } from './state.js';

type RequestTexts = Pick<AgentState['request'], 'question'> &
  Partial<Pick<AgentState['request'], 'clarifications' | 'revisions'>>;

/** The question, then what people have added to it since. */
export function listRequestTexts({ question, clarifications = [], revisions = [] }: RequestTexts): string[] {
  return [question, ...clarifications.map(({ reply }) => reply), ...revisions.map(({ comment }) => comment)];
}

export function questionWords({ request }: { readonly request: RequestTexts }): string {
  return listRequestTexts(request).join('\n');
}
