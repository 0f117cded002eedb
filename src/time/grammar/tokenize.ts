import type { Calendar } from '../period.js';
import { chineseLinks } from './chinese-links.js';
import { chineseRules } from './chinese-rules.js';
import { englishLinks } from './english-links.js';
import { englishRules } from './english-rules.js';
import { fold } from './fold.js';
import { numericRules } from './numeric-rules.js';
import type { Rule, Setting, Token } from './token.js';

/** A word, a number or any other single character: a token never starts inside a word or a number. */
const piece = /[a-z][a-z0-9_]*|\d+(?:\.\d+|,\d{3}(?!\d))*[a-z_]*|[^ ]/y;

/** The text as tokens from end to end. Whatever has nothing to do with time is of kind `other`. */
export function tokenize(original: string, calendar: Calendar): Token[] {
  const text = fold(original);
  const setting = { ...calendar, original };
  // A pattern is compiled when first used, so a language that is not in the text costs nothing.
  const english = /[a-z]/.test(text) ? [...englishRules, ...englishLinks] : [];
  const chinese = /[\u4e00-\u9fff]/.test(text) ? [...chineseRules, ...chineseLinks] : [];
  const rules = [...english, ...chinese, ...numericRules];
  const tokens: Token[] = [];
  for (let at = 0; at < text.length; ) {
    if (text[at] === ' ') {
      at++;
      continue;
    }
    const token = longestAt(text, at, rules, setting);
    tokens.push(token);
    at = token.to;
  }
  return tokens;
}

function longestAt(text: string, from: number, rules: readonly Rule[], setting: Setting): Token {
  let best: Token | undefined;
  for (const { pattern, read } of rules) {
    pattern.lastIndex = from;
    const match = pattern.exec(text);
    const to = pattern.lastIndex;
    const meaning = match && to > (best?.to ?? from) ? read(match, setting) : undefined;
    if (meaning === undefined) continue;
    if (typeof meaning === 'string') best = { kind: meaning, from, to };
    else best = 'kind' in meaning ? { ...meaning, from, to } : { kind: 'parts', parts: meaning, from, to };
  }
  piece.lastIndex = from;
  return best ?? { kind: 'other', from, to: from + (piece.exec(text)?.[0].length ?? 1) };
}
