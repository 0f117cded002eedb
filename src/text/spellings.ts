/** The white space that may surround a stored value. */
export const surroundingSpace = ' \t\r\n\u00a0\u3000';

const widthForms = /[\uff01-\uffee\u3000\u00a0]/g;

/** Equal for two spellings of a value that differ only in case, width or surrounding space. */
export function spellingKey(value: string): string {
  return [...narrow(value).trim()].map(lowerCase).join('');
}

/** For each character of the value, all the characters that can stand in its place in another spelling. */
export function characterVariants(value: string): string[][] {
  return [...spellingKey(value)].map((character) => {
    const upper = character.toUpperCase();
    const cases = [character, ...(lowerCase(upper) === character ? [upper] : [])];
    return [...new Set([...otherWidths.filter((other) => cases.includes(narrow(other))), ...cases])];
  });
}

function narrow(text: string): string {
  return text.replace(widthForms, (character) => character.normalize('NFKC'));
}

/** A character that would become several stays as it is. */
function lowerCase(character: string): string {
  const lower = character.toLowerCase();
  return lower.length === character.length ? lower : character;
}

const otherWidths = [
  '\u00a0',
  '\u3000',
  ...Array.from({ length: 0xffee - 0xff00 }, (_, at) => String.fromCharCode(0xff01 + at)),
];
