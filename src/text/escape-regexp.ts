/** A pattern that matches just this text, in JavaScript and in every engine's regular expressions. */
export function escapeRegExp(text: string): string {
  return text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');
}
