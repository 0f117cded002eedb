import { foldWidthAndCase } from './fold.js';

export const languages = ['en', 'zh-CN'] as const;
export type Language = (typeof languages)[number];

/** The language of a text, or `fallback` when the text has no words ("2026?"). */
export function detectLanguage(text: string, fallback: Language): Language {
  const han = text.match(/\p{Script=Han}/gu)?.length ?? 0;
  // Chinese sentences often contain acronyms (GMV, Q3), and English sentences often contain stored Chinese values.
  const english = text.match(/\b[A-Za-z][a-z]+\b/g)?.length ?? 0;
  if (han === 0) return english > 0 ? 'en' : fallback;
  if (/[的了吗呢是多少哪什么怎按各每年月周天和，？]/u.test(text)) return 'zh-CN';
  return han >= english * 2 + 1 ? 'zh-CN' : 'en';
}

/** The first name written in the language's script, or else the first name. */
export function pickLabel(names: readonly string[], language: Language): string {
  return names.find((name) => /\p{Script=Han}/u.test(name) === (language === 'zh-CN')) ?? names[0] ?? '';
}

/**
 * Prepares a short message for comparison with fixed phrases: lower case, single spaces, no leading slash and no
 * trailing punctuation.
 */
export function normalizeMessage(text: string): string {
  return foldWidthAndCase(text)
    .replace(/\s+/g, ' ')
    .replace(/^[ /]+|[ .!?。~]{1,20}$/g, '');
}
