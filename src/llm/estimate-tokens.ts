/**
 * A rough count for when the server reports none: one token per Chinese character, and one per four other characters.
 */
export function estimateTokens(text: string): number {
  const han = text.match(/\p{Script=Han}/gu)?.length ?? 0;
  return Math.ceil(han + (text.length - han) / 4);
}
