export const fontSize = 14;

/** A text's width in pixels in the shipped font, to within a few percent. Vega's own guess is far off for Chinese. */
export function textWidth(text: string, size: number = fontSize): number {
  let ems = 0;
  for (const character of text) ems += characterWidthInEms(character);
  return ems * size;
}

/**
 * Reduces text to one line that the font can draw. A control character would break the SVG, and the font has no emoji.
 */
export function sanitizeChartText(text: string): string {
  const line = text.slice(0, 200).replace(/[\s\p{Cc}]+/gu, ' ');
  const plain = line.replace(
    /(?![©®™])[\p{Extended_Pictographic}\p{Emoji_Presentation}\p{C}\p{Variation_Selector}]/gu,
    '',
  );
  return plain.trim() || (line.trim() && '?');
}

/** Shortens in the middle, since long names tend to share their start. */
export function truncateToWidth(text: string, width: number, size: number = fontSize): string {
  if (textWidth(text, size) <= width) return text;
  const characters = [...text];
  const room = width - textWidth('…', size);
  const head = takeFittingCharacters(characters, room * 0.65, size).join('');
  const tail = takeFittingCharacters(characters.toReversed(), room - textWidth(head, size), size)
    .reverse()
    .join('');
  return `${head.trimEnd()}…${tail.trimStart()}`;
}

/** The text on one line or two, broken at a space; nothing if it does not fit. */
export function wrapToWidth(text: string, width: number): string[] | undefined {
  if (textWidth(text) <= width) return [text];
  const words = text.split(' ');
  return words
    .map((_, i) => [words.slice(0, i).join(' '), words.slice(i).join(' ')])
    .findLast((lines) => lines.every((line) => textWidth(line) <= width));
}

export function maxTextWidth(texts: readonly string[], size: number = fontSize): number {
  return texts.reduce((most, text) => Math.max(most, textWidth(text, size)), 0);
}

function takeFittingCharacters(characters: readonly string[], width: number, size: number): string[] {
  let used = 0;
  return characters.filter((character) => {
    used += characterWidthInEms(character) * size;
    return used <= width;
  });
}

function characterWidthInEms(character: string): number {
  if (character >= '\u1100' || character === '·') return character === '–' ? 0.55 : 1;
  if (" .,:;'|!ijl".includes(character)) return 0.27;
  if ('()[]-/frtI'.includes(character)) return 0.36;
  if ('%@mwMW'.includes(character)) return 0.89;
  return character >= 'A' && character <= 'Z' ? 0.66 : 0.57;
}
