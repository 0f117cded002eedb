import { type PeriodToken, periodTokenLetters } from './token.js';

/** Tokens that must be understood together or not at all. Each group is empty when the phrase has no such thing. */
export interface PeriodPhrase {
  readonly from: number;
  readonly to: number;
  /** A length of time that counts from the rest ("3 days" before…), or the year of a range (去年从3月到5月). */
  readonly lead: readonly PeriodToken[];
  readonly opening: readonly PeriodToken[];
  readonly left: readonly PeriodToken[];
  readonly link: readonly PeriodToken[];
  readonly right: readonly PeriodToken[];
  readonly closing: readonly PeriodToken[];
  /** What joins it to the phrase before, when nothing else stands between them. */
  readonly joined?: 'and' | 'versus';
}

// These are patterns over the tokens' letters.
const point = '(?:xg?){0,3}[PeVvM](?:g{0,2}x?[PeVvM]){0,12}';
const side = `(?:${point}|n|N(?:g(?=P)${point})?)`;
const duration = 'x?Dg?';
const phrasePatterns = [
  `(${point}g?|)(b)(${side})([at])(${side})(E?)`,
  `()(f?)(${side})(a)(${side})(E)`,
  // 2025年3-5月, and the first of 去年3、4月.
  `()([fs]?)(${point}g?N)(t)(${point})(E?)`,
  `()()(${point}g?N(?=(?:aN){0,12}aP))()()()`,
  `(${point}g?(?=f)|)([fsk]?)(${side})(S?[tu])(${side})([ETBA]?)`,
  `(${duration}(?=[pqfkzts])|xDg(?=[PV])|)([spquwkz]|f(?=${point}[ST])|(?<=Dg?)[ft]|)(${point}|(?<=u)n)()()([SBAIT](?:g?D)?|[pq](?=_|$)|[Ew]|)`,
  // The 3 of "3、4月" and the 6 of "March 5 and 6".
  '()()(N(?=(?:aN){0,12}[ac]P)|(?<=P(?:aN){0,12}a)N(?!D))()()()',
].map((source) => new RegExp(source, 'y'));

/** Qualifiers, numbers and edges alone are not about any time in particular. */
const namesTime = /[PVM]|^un|^N$|e.*[tuST]|[su]e/;

export function groupPeriodPhrases(tokens: readonly PeriodToken[]): PeriodPhrase[] {
  const text = tokens.map(({ kind }) => periodTokenLetters[kind]).join('');
  const phrases: PeriodPhrase[] = [];
  let previousEnd: number | undefined;
  for (let at = 0; at < text.length; ) {
    const match = matchPatternAt(text, at);
    if (match === undefined) {
      at++;
      continue;
    }
    const gap = previousEnd === undefined ? '_' : text.slice(previousEnd, at);
    const from = tokens[at]?.from ?? 0;
    const [lead = [], opening = [], left = [], link = [], right = [], closing = []] = match.slice(1).map((group) => {
      at += group.length;
      return tokens.slice(at - group.length, at);
    });
    const to = tokens[at - 1]?.to ?? from;
    const joined = /^ag?$/.test(gap) ? 'and' : /^cg?$/.test(gap) ? 'versus' : undefined;
    // Two adjacent phrases restrict each other in a way that no pattern covers: "in March before the 15th".
    const adjacent = /^g*$/.test(gap) ? phrases.pop() : undefined;
    phrases.push(
      adjacent
        ? { ...adjacent, to, left: [{ kind: 'vague', from, to }], link: [], right: [] }
        : { from, to, lead, opening, left, link, right, closing, joined },
    );
    previousEnd = at;
  }
  return phrases;
}

function matchPatternAt(text: string, at: number): RegExpExecArray | undefined {
  for (const pattern of phrasePatterns) {
    pattern.lastIndex = at;
    const match = pattern.exec(text);
    if (match && namesTime.test(match[0])) return match;
  }
  return undefined;
}
