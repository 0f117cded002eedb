import { distinctBy } from '../../../base/distinct-by.js';
import type { TextAtom } from '../../../text/atoms.js';
import { assertMatch } from '../no-match.js';
import { filterByKind, type QuestionToken, type ValueClass } from '../tokens/token.js';
import type { GrammarPattern, QuestionGrammar } from './notation.js';

/** Words that the grammar gave a meaning: `[top.desc: …]` has the name `top` and the detail `desc`. */
export interface TaggedPhrase {
  readonly kind: 'tag';
  readonly name: string;
  readonly details: readonly string[];
  readonly children: Derivation;
  readonly from: number;
  readonly to: number;
}

/** The filled slots and tagged phrases of one way to read a text, in order. */
export type Derivation = readonly (TaggedPhrase | QuestionToken)[];

export interface TokenizedQuestion {
  readonly text: string;
  readonly atoms: readonly TextAtom[];
  /** Everything that could fill a slot. Tokens may overlap. */
  readonly tokens: readonly QuestionToken[];
}

interface PartialDerivation {
  readonly end: number;
  readonly items: Derivation;
  /** Equal for readings that differ only in words with no meaning. */
  readonly signature: string;
}

type Readings = readonly PartialDerivation[];

const none: Readings = [];

const isValue = (token: QuestionToken, ...classes: ValueClass[]): boolean =>
  token.kind === 'value' && classes.includes(token.class);

/** Any other slot takes the tokens of its own name. */
const slotTests: Readonly<Record<string, (token: QuestionToken) => boolean>> = {
  capitalised: (token) => isValue(token, 'name') && /^\p{Lu}/u.test(token.text),
  name: (token) => isValue(token, 'name'),
  thing: (token) => isValue(token, 'name', 'thing'),
  topic: (token) => isValue(token, 'name', 'thing') || (isValue(token, 'word') && 'topical' in token),
  word: (token) => isValue(token, 'name', 'thing', 'word'),
  timePart: (token) => token.kind === 'value' && token.dimension.timePart !== undefined,
  // Ageing, and new against returning, which are always a split.
  relative: (token) => token.kind === 'dimension' && token.dimension.relative !== undefined,
  age: (token) => token.kind === 'dimension' && token.dimension.relative?.kind === 'age',
  day: (token) => token.kind === 'period' && token.grain === 'day',
  month: (token) => token.kind === 'period' && token.grain === 'month',
  // Four digits are a year.
  count: (token) => token.kind === 'number' && !token.unit && /^([1-9]\d{0,2}|1000)$/.test(String(token.value)),
};

/** Slots that take one atom and give no token. */
const atomSlots: Readonly<Record<string, RegExp>> = {
  quote: /^["“”「」]$/,
  emoji: /^(\p{Extended_Pictographic}|\p{Emoji_Modifier}|\uFE0F|\u200D|)$/u,
};

// A message with more readings than this goes to the model, which bounds the time spent on it.
const maxReadings = 256;

/** Every way in which a rule gives the whole text or, with `anywhere`, any part of it. */
export function derive(
  { rules, firstKeys }: QuestionGrammar,
  rule: string,
  { text, atoms, tokens }: TokenizedQuestion,
  anywhere = false,
): Derivation[] {
  const known = new Map<string, Readings[]>();
  const empty = (end: number): PartialDerivation => ({ end, items: [], signature: '' });
  // "Show US revenue", "IT tickets".
  const hasSmallLetters = /[\p{Ll}\p{Script=Han}]/u.test(text);
  const keys = atoms.map(({ key, from, to }) =>
    hasSmallLetters && /^(?!OK|VS|HI)[A-Z]{2}$/.test(text.slice(from, to)) ? ' ' : key,
  );

  function extend(starts: Readings, pattern: GrammarPattern): Readings {
    const found: PartialDerivation[] = [];
    for (const { end, items, signature } of starts)
      for (const next of read(pattern, end))
        found.push({ end: next.end, items: items.concat(next.items), signature: signature + next.signature });
    return distinct(found);
  }

  function read(pattern: GrammarPattern, at: number): Readings {
    if (firstKeys(pattern)?.has(keys[at] ?? ' ') === false) return none;
    switch (pattern.kind) {
      case 'words':
        return pattern.keys.every((key, offset) => keys[at + offset] === key) ? [empty(at + pattern.keys.length)] : [];
      case 'slot': {
        const place = atoms[at]?.from ?? text.length;
        if (pattern.name === 'space') return atoms[at]?.from === atoms[at - 1]?.to ? [] : [empty(at)];
        if (atomSlots[pattern.name]?.test(keys[at] ?? ' ')) return [empty(at + 1)];
        if (pattern.name === 'vagueTime')
          return filterByKind(tokens, 'vagueTime').some(({ from, to }) => from <= place && place < to)
            ? [empty(at)]
            : [];
        const fits = slotTests[pattern.name] ?? (({ kind }) => kind === pattern.name);
        return tokens.flatMap((token, index) =>
          token.from === place && fits(token)
            ? [{ end: atoms.findIndex(({ to }) => to === token.to) + 1, items: [token], signature: `${index},` }]
            : [],
        );
      }
      case 'rule': {
        const byPlace = known.get(pattern.name) ?? [];
        known.set(pattern.name, byPlace);
        byPlace[at] ??= read(rules.get(pattern.name) as GrammarPattern, at);
        return byPlace[at];
      }
      case 'choice': {
        const found: PartialDerivation[] = [];
        for (const part of pattern.parts) found.push(...read(part, at));
        return distinct(found);
      }
      case 'not':
        return read(pattern.part, at).length > 0 ? [] : [empty(at)];
      case 'sequence':
        return pattern.parts.reduce<Readings>(
          (found, part) => (found.length > 0 ? extend(found, part) : found),
          [empty(at)],
        );
      case 'repeat': {
        let all: Readings = [empty(at)];
        for (let end = at; end < atoms.length; end++) {
          const here = all.filter((each) => each.end === end);
          if (here.length > 0) all = distinct([...all, ...extend(here, pattern.part).filter((each) => each.end > end)]);
        }
        return all;
      }
      case 'tag': {
        const [name = '', ...details] = pattern.tag.split('.');
        const from = atoms[at]?.from ?? text.length;
        return read(pattern.part, at).map(({ end, items, signature }) => ({
          end,
          items: [{ kind: 'tag', name, details, children: items, from, to: atoms[end - 1]?.to ?? from }],
          signature: `${pattern.tag}(${signature})`,
        }));
      }
    }
  }

  const start: GrammarPattern = { kind: 'rule', name: rule };
  const found = anywhere ? atoms.flatMap((_, at) => read(start, at)) : read(start, 0);
  return found.filter(({ end }) => anywhere || end === atoms.length).map(({ items }) => items);
}

function distinct(found: Readings): Readings {
  if (found.length < 2) return found;
  const kept = distinctBy(found, ({ end, signature }) => `${end} ${signature}`);
  assertMatch(kept.length <= maxReadings, 'It can be read in too many ways.');
  return kept;
}

/** The phrases and tokens at every depth. */
export const flattenDerivation = (derivation: Derivation): Derivation =>
  derivation.flatMap((item) => (item.kind === 'tag' ? [item, ...flattenDerivation(item.children)] : [item]));
