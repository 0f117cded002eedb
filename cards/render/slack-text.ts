import type { types } from '@slack/bolt';

/** Disarms `<!channel>`, mentions and `<url|label>` in a text object or a message's own text. */
export function escapeSlack(text: string): string {
  return text.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;');
}

/** Escaped, and at most `most` characters once escaped, since that is what Slack counts. It takes no empty text. */
export function plain(text: string, most: number): types.PlainTextElement {
  const [first = '', ...rest] = escapedPieces(text.trim(), most - 1);
  return { type: 'plain_text', text: rest.length > 0 || !first ? `${first}…` : first, emoji: false };
}

/** The escaped text in pieces of at most `most` characters, cut at line ends where possible and never inside an entity. */
export function escapedPieces(text: string, most: number): string[] {
  const pieces: string[] = [];
  let rest = escapeSlack(text);
  while (rest.length > most) {
    const lineEnd = rest.lastIndexOf('\n', most - 1) + 1;
    const piece =
      lineEnd > most / 2 ? rest.slice(0, lineEnd) : rest.slice(0, most).replace(/&\w*$|[\ud800-\udbff]$/, '');
    pieces.push(piece);
    rest = rest.slice(piece.length);
  }
  return [...pieces, rest].filter((piece) => piece.trim());
}

/** Rich text is taken literally, so it is not escaped. */
export function richText(...runs: readonly (string | { readonly bold: string })[]): types.RichTextBlock[] {
  const elements = runs
    .map(
      (run): types.RichTextText =>
        typeof run === 'string' ? { type: 'text', text: run } : { type: 'text', text: run.bold, style: { bold: true } },
    )
    .filter((element) => element.text);
  if (!elements.some((element) => element.text.trim())) return [];
  return [{ type: 'rich_text', elements: [{ type: 'rich_text_section', elements }] }];
}

export function preformatted(text: string): types.RichTextBlock[] {
  if (!text.trim()) return [];
  return [{ type: 'rich_text', elements: [{ type: 'rich_text_preformatted', elements: [{ type: 'text', text }] }] }];
}
