import { phraseKey } from './atoms.js';

/**
 * Equal for two questions that differ only in case, width, spacing, punctuation or the particle 的. It keeps operators
 * and punctuation between digits: 1.5 is not 15, and > is not <.
 */
export function wordingKey(question: string): string {
  return phraseKey(question)
    .replace(/(?<!\d )[,.:]|[,.:](?! \d)|[?!;'"“”「」()。、的]/g, '')
    .replace(/(?<!\d) +| +(?![\d ])/g, '');
}
