export const languages = ['en', 'zh-CN'] as const;
export type Language = (typeof languages)[number];

/** The language a text is written in; `otherwise` when it has no words to tell by ("2026?"). */
export function languageOf(text: string, otherwise: Language): Language {
  const han = text.match(/\p{Script=Han}/gu)?.length ?? 0;
  // Acronyms (GMV, Q3) are at home in Chinese sentences, as stored Chinese values are in English ones.
  const english = text.match(/\b[A-Za-z][a-z]+\b/g)?.length ?? 0;
  if (han === 0) return english > 0 ? 'en' : otherwise;
  if (/[的了吗呢是多少哪什么怎按各每年月周天和，？]/u.test(text)) return 'zh-CN';
  return han >= english * 2 + 1 ? 'zh-CN' : 'en';
}

/** The first name written in the language's script, or failing that the first name. */
export function labelIn(names: readonly string[], language: Language): string {
  return names.find((name) => /\p{Script=Han}/u.test(name) === (language === 'zh-CN')) ?? names[0] ?? '';
}

/** A short message as a set phrase would be written: lower case, single spaces, no slash before or full stop after. */
export function bare(text: string): string {
  return text
    .normalize('NFKC')
    .toLowerCase()
    .replace(/\s+/g, ' ')
    .replace(/^[ /]+|[ .!?。~]{1,20}$/g, '');
}
