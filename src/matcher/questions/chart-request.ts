import type { ChartKind } from '../../semantic/chart-kind.js';
import { filterByKind, type QuestionToken } from './tokens/token.js';
import { maxDirectQuestionLength, tokenizeQuestion } from './tokens/tokenize-question.js';

const allowedTokenKinds: QuestionToken['kind'][] = [
  'chart',
  'draw',
  'as',
  'instead',
  'about',
  'comma',
  'prep',
  'to',
  'having',
  'by',
  'classifier',
];
const emptyLexicon = { names: new Map(), values: [] };

/** The chart that a message asks for, when it asks for nothing else: "as a bar chart", 换成饼图. */
export function parseChartRequest(text: string): ChartKind | undefined {
  if (text.length > maxDirectQuestionLength) return undefined;
  for (const tokens of tokenizeQuestion(text, emptyLexicon, [])) {
    const [chartToken, ...more] = filterByKind(tokens, 'chart');
    const rest = tokens[0]?.kind === 'and' ? tokens.slice(1) : tokens;
    if (chartToken && more.length === 0 && rest.every(({ kind }) => allowedTokenKinds.includes(kind)))
      return chartToken.chart;
  }
  return undefined;
}
