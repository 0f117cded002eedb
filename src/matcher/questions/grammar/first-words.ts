import type { GrammarPattern, QuestionGrammar } from './notation.js';

type GrammarChoice = GrammarPattern & { readonly parts: readonly GrammarPattern[] };

// Stand-ins among the first words of a pattern. No atom has a space in it.
const anyToken = ' token';
const noWord = ' none';
const anyWord = ' any';

const firstWordCache = new WeakMap<GrammarPattern, ReadonlySet<string>>();

/** The alternatives that can begin at a word. Skipping the others makes a derivation many times faster. */
export function partsBeginningWith(
  { parts }: GrammarChoice,
  key: string,
  hasToken: boolean,
  rules: QuestionGrammar['rules'],
): GrammarPattern[] {
  return parts.filter((part) => {
    const first = firstWords(part, rules);
    return first.has(key) || first.has(noWord) || first.has(anyWord) || (hasToken && first.has(anyToken));
  });
}

function firstWords(pattern: GrammarPattern, rules: QuestionGrammar['rules']): ReadonlySet<string> {
  let found = firstWordCache.get(pattern);
  if (!found) {
    found = new Set(listFirstWords(pattern, rules));
    firstWordCache.set(pattern, found);
  }
  return found;
}

function listFirstWords(pattern: GrammarPattern, rules: QuestionGrammar['rules']): string[] {
  const of = (part: GrammarPattern): string[] => [...firstWords(part, rules)];
  switch (pattern.kind) {
    case 'words':
      return pattern.keys.slice(0, 1);
    case 'slot':
      return [pattern.name === 'space' || pattern.name === 'quote' ? anyWord : anyToken];
    case 'rule':
      return of(rules.get(pattern.name) as GrammarPattern);
    case 'tag':
      return of(pattern.part);
    case 'repeat':
      return [noWord, ...of(pattern.part)];
    case 'choice':
      return pattern.parts.flatMap(of);
    case 'sequence':
      return pattern.parts.reduce(
        (found, part) => (found.includes(noWord) ? [...found.filter((word) => word !== noWord), ...of(part)] : found),
        [noWord],
      );
  }
}
