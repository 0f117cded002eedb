import { phraseKey } from '../text/atoms.js';

/** Tests whether the text has a phrase as whole words, in any case, width or script. */
export function createPhraseTest(text: string): (phrase: string) => boolean {
  const words = ` ${phraseKey(text)} `;
  return (phrase) => words.includes(` ${phraseKey(phrase)} `);
}
