import type { Calendar } from '../period.js';
import { chineseConnectorRules } from '../rules/chinese-connectors.js';
import { chinesePeriodRules } from '../rules/chinese-rules.js';
import { companyPeriodRules } from '../rules/company-rules.js';
import { englishConnectorRules } from '../rules/english-connectors.js';
import { englishPeriodRules } from '../rules/english-rules.js';
import { numericPeriodRules } from '../rules/numeric-rules.js';
import { normalizePeriodText } from './normalize.js';
import type { PeriodRule, PeriodRuleContext, PeriodToken } from './token.js';

/** A word, a number or any other single character: a token never starts inside a word or a number. */
const fallbackTokenPattern = /[a-z][a-z0-9_]*|\d+(?:\.\d+|,\d{3}(?!\d))*[a-z_]*|[^ ]/y;

/** The text as tokens from end to end. Whatever has nothing to do with time is of kind `other`. */
export function tokenizePeriodText(original: string, calendar: Calendar): PeriodToken[] {
  const text = normalizePeriodText(original);
  const context = { ...calendar, original };
  // A pattern is compiled when first used, so a language that is not in the text costs nothing.
  const english = /[a-z]/.test(text) ? [...englishPeriodRules, ...englishConnectorRules] : [];
  const chinese = /[\u4e00-\u9fff]/.test(text) ? [...chinesePeriodRules, ...chineseConnectorRules] : [];
  // Of two matches that are as long, the first wins, so the company's meaning comes before the usual one.
  const company = calendar.namedPeriods ? companyPeriodRules(calendar.namedPeriods) : [];
  const rules = [...company, ...english, ...chinese, ...numericPeriodRules];
  const tokens: PeriodToken[] = [];
  for (let at = 0; at < text.length; ) {
    if (text[at] === ' ') {
      at++;
      continue;
    }
    const token = longestTokenAt(text, at, rules, context);
    tokens.push(token);
    at = token.to;
  }
  return tokens;
}

function longestTokenAt(
  text: string,
  from: number,
  rules: readonly PeriodRule[],
  context: PeriodRuleContext,
): PeriodToken {
  let best: PeriodToken | undefined;
  for (const { pattern, read } of rules) {
    pattern.lastIndex = from;
    const match = pattern.exec(text);
    const to = pattern.lastIndex;
    const meaning = match && to > (best?.to ?? from) ? read(match, context) : undefined;
    if (meaning === undefined) continue;
    if (typeof meaning === 'string') best = { kind: meaning, from, to };
    else best = 'kind' in meaning ? { ...meaning, from, to } : { kind: 'parts', parts: meaning, from, to };
  }
  fallbackTokenPattern.lastIndex = from;
  return best ?? { kind: 'other', from, to: from + (fallbackTokenPattern.exec(text)?.[0].length ?? 1) };
}
