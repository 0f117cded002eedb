import type { ChartKind } from '../../semantic/chart-kind.js';
import { splitIntoAtoms } from '../../text/atoms.js';
import { isClauseKind, readClauses } from './grammar/clauses.js';
import { deriveMessage } from './grammar/grammars.js';
import { NoMatchError } from './no-match.js';
import { filterByKind } from './tokens/token.js';
import { maxDirectQuestionLength } from './tokens/tokenize-question.js';

/** The chart that a message asks for, when it asks for nothing else: "as a bar chart", 换成饼图. */
export function parseChartRequest(text: string): ChartKind | undefined {
  if (text.length > maxDirectQuestionLength) return undefined;
  try {
    for (const clauses of deriveMessage({ text, atoms: splitIntoAtoms(text), tokens: [] }).map(readClauses)) {
      const [asked, ...more] = clauses.filter(
        (clause) => !isClauseKind(clause, 'draw', 'instead', 'about', 'greeting'),
      );
      if (asked && more.length === 0) return filterByKind([asked], 'chart')[0]?.chart;
    }
  } catch (error) {
    if (!(error instanceof NoMatchError)) throw error;
  }
  return undefined;
}
