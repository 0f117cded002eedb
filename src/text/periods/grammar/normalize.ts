const traditional =
  '個週禮後兩這來從時間號財點節現當會計過較與內開為於臺歲們線邊數額萬億幾農曆國慶聖誕雙滿單筆選對號啟迄';
const simplified =
  '个周礼后两这来从时间号财点节现当会计过较与内开为于台岁们线边数额万亿几农历国庆圣诞双满单笔选对号启迄';

const variants = new Map<string, string>([
  ...[...traditional].map((character, at): [string, string] => [character, simplified[at] ?? character]),
  ...[...'‐‑‒–—―−~〜'].map((dash): [string, string] => [dash, '-']),
  ['’', "'"],
  ['‘', "'"],
  ['○', '〇'],
  ['、', ','],
]);

/**
 * Converts to lower case, half width and simplified Chinese. The length never changes, so offsets are valid in the
 * original text.
 */
export function normalizePeriodText(text: string): string {
  return text.replace(/[^a-z0-9 ]/g, (character) => {
    const plain = character.normalize('NFKC').toLowerCase();
    if (/^\s$/.test(plain)) return ' ';
    return plain.length === 1 ? (variants.get(plain) ?? plain) : character;
  });
}
