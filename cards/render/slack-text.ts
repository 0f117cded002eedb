import type { types } from '@slack/bolt';

/** Stops Slack from parsing `<!channel>`, mentions and `<url|label>` in a text object or in a message's text. */
export function escapeSlack(text: string): string {
  return text.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;');
}

/** Escapes the text and cuts it to `maxLength`. Slack counts the length after escaping, and rejects empty text. */
export function slackPlainText(text: string, maxLength: number): types.PlainTextElement {
  const [first = '', ...rest] = escapeAndSplit(text.trim(), maxLength - 1);
  return { type: 'plain_text', text: rest.length > 0 || !first ? `${first}…` : first, emoji: false };
}

/**
 * Escapes the text and splits it into pieces of at most `maxLength` characters, at line ends where possible and never
 * inside an entity.
 */
export function escapeAndSplit(text: string, maxLength: number): string[] {
  const pieces: string[] = [];
  let rest = escapeSlack(text);
  while (rest.length > maxLength) {
    const lineEnd = rest.lastIndexOf('\n', maxLength - 1) + 1;
    const piece =
      lineEnd > maxLength / 2 ? rest.slice(0, lineEnd) : rest.slice(0, maxLength).replace(/&\w*$|[\ud800-\udbff]$/, '');
    pieces.push(piece);
    rest = rest.slice(piece.length);
  }
  return [...pieces, rest].filter((piece) => piece.trim());
}

/** Rich text is taken literally, so it is not escaped. */
export function slackRichText(...runs: readonly (string | { readonly bold: string })[]): types.RichTextBlock[] {
  const elements = runs
    .map(
      (run): types.RichTextText =>
        typeof run === 'string' ? { type: 'text', text: run } : { type: 'text', text: run.bold, style: { bold: true } },
    )
    .filter((element) => element.text);
  if (!elements.some((element) => element.text.trim())) return [];
  return [{ type: 'rich_text', elements: [{ type: 'rich_text_section', elements }] }];
}

export function slackPreformatted(text: string): types.RichTextBlock[] {
  if (!text.trim()) return [];
  return [{ type: 'rich_text', elements: [{ type: 'rich_text_preformatted', elements: [{ type: 'text', text }] }] }];
}
