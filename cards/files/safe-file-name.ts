/**
 * Turns a title into a file name without extension. Removes characters that are special in a path or an HTTP header.
 */
export function safeFileName(title: string, fallback: string): string {
  const words = title.match(/[\p{L}\p{N}-]+/gu)?.join(' ') ?? fallback;
  return [...words].slice(0, 60).join('').trim();
}
