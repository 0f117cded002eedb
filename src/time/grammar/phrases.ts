import { letters, type Token } from './token.js';

/** Tokens that must be understood together or not at all. Each group is empty when the phrase has no such thing. */
export interface Phrase {
  readonly from: number;
  readonly to: number;
  /** A length of time that counts from the rest: "the week" before Christmas. */
  readonly offset: readonly Token[];
  readonly opening: readonly Token[];
  readonly left: readonly Token[];
  readonly link: readonly Token[];
  readonly right: readonly Token[];
  readonly closing: readonly Token[];
  /** What joins it to the phrase before, when nothing else stands between them. */
  readonly joined?: 'and' | 'versus';
}

// These are patterns over the tokens' letters.
const point = '[PeVvM](?:g{0,2}[PeVvM]){0,12}';
const side = `(?:${point}|n|N(?:g(?=P)${point})?)`;
const offset = '(?:v?D(?:g?|a)(?=[pqsfut])|v?Dg(?=[PV]))';
const shapes = [
  `(${offset}?)(b)(${side})([at])(${side})(E?)`,
  `()(f?)(${side})(a)(${side})(E)`,
  `(${offset}?)([fs]?)(${side})(S?[tu]|(?<=[PN])p(?=N))(${side})([ETBA]?)`,
  `(${offset}?)([spquw]|f(?=${point}[ST])|(?<=D.?)[ft]|)(${point}|(?<=u)n)()()((?:[SBAIT](?:g?D)?|[pq](?=_|$)|E)?)`,
  // The 3 of "3、4月" and the 6 of "March 5 and 6".
  '()()(N(?=(?:aN){0,12}[ac]P)|(?<=P(?:aN){0,12}a)N(?![D_]))()()()',
].map((source) => new RegExp(source, 'y'));

export function phrasesOf(tokens: readonly Token[]): Phrase[] {
  const text = tokens.map(({ kind }) => letters[kind]).join('');
  const phrases: Phrase[] = [];
  let previousEnd: number | undefined;
  for (let at = 0; at < text.length; ) {
    const match = shapeAt(text, at);
    if (match === undefined) {
      at++;
      continue;
    }
    const gap = previousEnd === undefined ? '' : text.slice(previousEnd, at);
    const from = tokens[at]?.from ?? 0;
    const [offset = [], opening = [], left = [], link = [], right = [], closing = []] = match
      .slice(1)
      .map((group) => tokens.slice(at, (at += group.length)));
    const joined = /^ag?$/.test(gap) ? 'and' : /^cg?$/.test(gap) ? 'versus' : undefined;
    phrases.push({ from, to: tokens[at - 1]?.to ?? from, offset, opening, left, link, right, closing, joined });
    previousEnd = at;
  }
  return phrases;
}

function shapeAt(text: string, at: number): RegExpExecArray | undefined {
  for (const shape of shapes) {
    shape.lastIndex = at;
    const match = shape.exec(text);
    if (match && /[PVM]|^un|^N$|e.*[tu]|[su]e/.test(match[0])) return match;
  }
  return undefined;
}
