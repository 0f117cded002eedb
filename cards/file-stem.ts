/** A title as the name of a file, with nothing that a file system or a header would read as more than text. */
export function fileStem(title: string, otherwise: string): string {
  const words = title.match(/[\p{L}\p{N}-]+/gu)?.join(' ') ?? otherwise;
  return [...words].slice(0, 60).join('').trim();
}
