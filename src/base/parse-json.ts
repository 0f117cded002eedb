/** The parser's error is discarded because it quotes the input, which must stay out of logs. */
export function parseJsonOrUndefined(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}
