import type { ChartKind } from '../../charts/chart-kind.js';
import { longestQuestion, readingsOf } from './readings.js';
import { allOf, type Token } from './token.js';

const harmless: Token['kind'][] = [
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
  'piece',
];
const noWords = { names: new Map(), values: [] };

/** The chart that a message asks for, when it asks for nothing else: "as a bar chart", 换成饼图. */
export function chartWish(text: string): ChartKind | undefined {
  if (text.length > longestQuestion) return undefined;
  for (const tokens of readingsOf(text, noWords, [])) {
    const [wish, ...more] = allOf(tokens, 'chart');
    const rest = tokens[0]?.kind === 'and' ? tokens.slice(1) : tokens;
    if (wish && more.length === 0 && rest.every(({ kind }) => harmless.includes(kind))) return wish.chart;
  }
  return undefined;
}
