/** Nothing for what is not JSON. The parser's own error quotes its input, which must stay out of logs. */
export function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}
