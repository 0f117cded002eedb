import { type Language, pickLabel } from '../../text/language.js';
import { type MatchContext, matchDirect } from '../questions/match.js';
import { capitalize } from '../questions/suggestion-templates.js';
import { matchSequence } from '../sequences/match-sequence.js';
import { matchOverview } from './match-overview.js';

const templates = {
  en: {
    overview: (name: string) => name,
    target: (name: string) => `${name} vs target this month`,
    funnel: (name: string) => `${name} last month`,
    retention: (name: string) => `monthly ${name}`,
  },
  'zh-CN': {
    overview: (name: string) => name,
    target: (name: string) => `本月${name}完成率`,
    funnel: (name: string) => `上个月${name}`,
    retention: (name: string) => `每月${name}`,
  },
};

/** A question for the first overview, target, funnel and retention, since people would not guess that they can ask. */
export async function suggestFeaturedQuestions(context: MatchContext, language: Language): Promise<string[]> {
  const { overviews = [], metrics, sequences = [] } = context.model;
  const isMetricQuery = async (text: string): Promise<boolean> => (await matchDirect(text, context)).kind === 'query';
  const featured = [
    ['overview', overviews[0], (text: string) => matchOverview(text, context)],
    ['target', metrics.find(({ target }) => target), isMetricQuery],
    ['funnel', sequences.find(({ kind }) => kind === 'funnel'), (text: string) => matchSequence(text, context)],
    ['retention', sequences.find(({ kind }) => kind === 'retention'), (text: string) => matchSequence(text, context)],
  ] as const;
  const questions: string[] = [];
  for (const [kind, definition, isUnderstood] of featured) {
    const text = definition && templates[language][kind](pickLabel(definition.names, language));
    if (text && (await isUnderstood(text))) questions.push(capitalize(text));
  }
  return questions;
}
