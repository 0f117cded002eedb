import { memoize } from '../../../base/memoize.js';
import { splitIntoAtoms } from '../../../text/atoms.js';

/**
 * A grammar is a table of rules, each written like this:
 *
 *     by, order_by, 按, "?"   a word, a fixed phrase, or quoted punctuation
 *     <metric>                a slot, filled from the semantic model or the data (`slotTests` in derive.ts)
 *     $period                 another rule
 *     [top.desc: highest]     what the words inside mean (`clauses.ts`); they may be left out, as in [count:]
 *     !a                      what follows must not begin with a
 *     a b   a|b   (a)   a?   a*   a+
 */
export type GrammarRules = Readonly<Record<string, string>>;

export type GrammarPattern =
  | { readonly kind: 'words'; readonly keys: readonly string[] }
  | { readonly kind: 'slot' | 'rule'; readonly name: string }
  | { readonly kind: 'sequence' | 'choice'; readonly parts: readonly GrammarPattern[] }
  | { readonly kind: 'repeat' | 'not'; readonly part: GrammarPattern }
  | { readonly kind: 'tag'; readonly tag: string; readonly part: GrammarPattern };

export interface QuestionGrammar {
  readonly rules: ReadonlyMap<string, GrammarPattern>;
  /** Every word and fixed phrase of the rules, as a `phraseKey`. */
  readonly words: ReadonlySet<string>;
  /** Those of the main rules, which may stand in any question. */
  readonly commonWords: ReadonlySet<string>;
  /** The atoms that a pattern can begin with. Undefined if it can begin with a slot, or be empty. */
  firstKeys(pattern: GrammarPattern): ReadonlySet<string> | undefined;
}

const symbolPattern = /"[^"]+"|\[[\w.]+:|[()|?*+!\]]|[^\s()|?*+[\]]+/g;
const nothing: GrammarPattern = { kind: 'sequence', parts: [] };

/** `topicRules` are those of `rules` that serve just one kind of question. */
export function compileGrammar(rules: GrammarRules, topicRules: GrammarRules = {}): QuestionGrammar {
  const words = new Set<string>();
  let symbols: string[] = [];

  const readChoice = (): GrammarPattern => {
    const parts = [readSequence()];
    while (symbols.shift() === '|') parts.push(readSequence());
    return parts.length > 1 ? { kind: 'choice', parts } : (parts[0] as GrammarPattern);
  };
  const readSequence = (): GrammarPattern => {
    const parts: GrammarPattern[] = [];
    while (symbols[0] && !'|)]'.includes(symbols[0])) {
      const part = readItem(symbols.shift() as string);
      const sign = '?*+'.includes(symbols[0] ?? ' ') && symbols.shift();
      if (sign === '?') parts.push({ kind: 'choice', parts: [part, nothing] });
      else if (sign !== '*') parts.push(part);
      if (sign === '*' || sign === '+') parts.push({ kind: 'repeat', part });
    }
    return parts.length === 1 ? (parts[0] as GrammarPattern) : { kind: 'sequence', parts };
  };
  const readItem = (symbol: string): GrammarPattern => {
    if (symbol === '(') return readChoice();
    if (symbol === '!') return { kind: 'not', part: readItem(symbols.shift() as string) };
    if (symbol.startsWith('[')) return { kind: 'tag', tag: symbol.slice(1, -1), part: readChoice() };
    if (symbol.startsWith('<')) return { kind: 'slot', name: symbol.slice(1, -1) };
    if (symbol.startsWith('$')) {
      if (!(symbol.slice(1) in rules)) throw new Error(`The grammar has no rule ${symbol}.`);
      return { kind: 'rule', name: symbol.slice(1) };
    }
    const keys = splitIntoAtoms(symbol.replace(/^"(.+)"$/, '$1')).map(({ key }) => key);
    words.add(keys.join(' '));
    return { kind: 'words', keys };
  };

  const compile = ([name, text]: [string, string]): [string, GrammarPattern] => {
    symbols = [...(text.match(symbolPattern) ?? [])];
    const pattern = readChoice();
    if (symbols.length > 0) throw new Error(`The brackets of the rule ${name} do not match.`);
    return [name, pattern];
  };
  const main = Object.entries(rules)
    .filter(([name]) => !(name in topicRules))
    .map(compile);
  const commonWords = new Set(words);
  const compiled = new Map([...main, ...Object.entries(topicRules).map(compile)]);
  const firstKeys: QuestionGrammar['firstKeys'] = memoize((pattern: GrammarPattern) => {
    if (pattern.kind === 'words') return new Set(pattern.keys.slice(0, 1));
    if (pattern.kind === 'rule') return firstKeys(compiled.get(pattern.name) as GrammarPattern);
    if (pattern.kind === 'tag') return firstKeys(pattern.part);
    if (pattern.kind === 'sequence') return pattern.parts[0] && firstKeys(pattern.parts[0]);
    if (pattern.kind !== 'choice') return undefined;
    const each = pattern.parts.map(firstKeys);
    return each.every((keys) => keys !== undefined) ? new Set(each.flatMap((keys) => [...keys])) : undefined;
  });
  return { rules: compiled, words, commonWords, firstKeys };
}
