import { sify } from 'chinese-conv';

/** Full-width letters, digits and signs become the ordinary ones. */
export function foldWidth(text: string): string {
  return text.normalize('NFKC');
}

export function foldWidthAndCase(text: string): string {
  return foldWidth(text).toLowerCase();
}

/** Half width, lower case, simplified Chinese and straight apostrophes. */
export function foldText(text: string): string {
  return sify(foldWidthAndCase(text)).replace(/[‘’]/g, "'");
}

/** As `foldText`, but a character that would become several stays, so that offsets are valid in the original text. */
export function foldTextKeepingLength(text: string): string {
  return text.replace(/[^a-z0-9 ]/g, (character) => {
    const folded = foldText(character);
    return folded.length === 1 ? folded : character;
  });
}

export function removeAccents(text: string): string {
  return text.normalize('NFKD').replace(/[\u0300-\u036f]/g, '');
}
