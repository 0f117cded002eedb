import { escapeRegExp } from '../../text/escape-regexp.js';
import { foldWidthAndCase } from '../../text/fold.js';

/** A pattern for any of the names, longest first. An English name is whole words, and its first may be inflected. */
export function namesPattern(names: readonly string[]): string {
  const patterns = [...new Set(names.map((name) => foldWidthAndCase(name).trim()))]
    .filter(Boolean)
    .sort((a, b) => b.length - a.length)
    .map((name) => {
      const text = escapeRegExp(name).replace(/^([a-z]{3,}?)(?:ed|ing|e?s|e)?(?= |$)/, '$1(?:e|e?s|t?ed|t?ing)?');
      return `${/^\w/.test(name) ? '(?<![a-z])' : ''}${text}${/\w$/.test(name) ? '(?![a-z])' : ''}`;
    });
  return patterns.length > 0 ? `(?:${patterns.join('|')})` : '(?!)';
}

/** Marks where the words for a funnel or a retention stood. */
export const subjectMark = '\0';

/** A question from which keywords are taken one by one. Each leaves a mark. */
export interface MarkedText {
  text: string;
  take(pattern: string): RegExpExecArray | undefined;
}

export function markText(question: string): MarkedText {
  const marked: MarkedText = {
    text: question,
    take(pattern) {
      const found = new RegExp(pattern, 'iu').exec(marked.text) ?? undefined;
      if (found)
        marked.text =
          marked.text.slice(0, found.index) + subjectMark + marked.text.slice(found.index + found[0].length);
      return found;
    },
  };
  return marked;
}

/** What is left of each name without the word for its kind: "app" of "app funnel". */
export function nameStems(names: readonly string[], kindWords: string): string[] {
  return names.map((name) => name.replace(new RegExp(kindWords, 'giu'), '').trim());
}
