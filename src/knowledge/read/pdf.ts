import { extractTextItems, getDocumentProxy, type StructuredTextItem } from 'unpdf';
import type { DocumentBlock } from '../chunking.js';
import { numberedHeadingLevel } from './text.js';

interface PdfLine {
  text: string;
  size: number;
  readonly y: number;
  readonly page: number;
  right: number;
}

/**
 * A PDF has only positioned characters. A larger font is read as a heading, and a line that reaches the margin
 * continues on the next line.
 */
export async function readPdfBlocks(bytes: Uint8Array): Promise<DocumentBlock[]> {
  const { items } = await extractTextItems(await getDocumentProxy(new Uint8Array(bytes), { verbosity: 0 }));
  const lines = items.flatMap((page, at) => groupIntoLines(page, at + 1));
  const charactersByFontSize = new Map<number, number>();
  for (const { size, text } of lines)
    charactersByFontSize.set(size, (charactersByFontSize.get(size) ?? 0) + text.length);
  const [[body = 0] = []] = [...charactersByFontSize].sort((a, b) => b[1] - a[1]);
  const headingSizes = [...charactersByFontSize.keys()].filter((size) => size > body * 1.12).sort((a, b) => b - a);
  const margin = lines.reduce((most, { right }) => Math.max(most, right), 0);

  const blocks: { text: string; level?: number; page: number }[] = [];
  for (const [at, { text, size, y, page }] of lines.entries()) {
    const [above, block] = [lines[at - 1], blocks.at(-1)];
    const near = above?.page === page && above.size === size && Math.abs(above.y - y) < size * 2;
    if (block && near && above.right > margin - size * 6 && !/[。.!?！？]$/.test(above.text))
      block.text += /[\u3000-\u9fff\uff00-\uffef-]$/.test(above.text) ? text : ` ${text}`;
    else
      blocks.push({
        text,
        page,
        level: headingSizes.indexOf(size) + 1 || numberedSubheadingLevel(text, headingSizes.length),
      });
  }
  return blocks;
}

function groupIntoLines(items: readonly StructuredTextItem[], page: number): PdfLine[] {
  const lines: PdfLine[] = [];
  for (const { str, x, y, width, fontSize } of items) {
    const line = lines.at(-1);
    // Fonts often replace a Chinese character with a radical that looks the same, or two letters with a ligature.
    const text = str.replace(/[\u2e80-\u2fdf\ufb00-\ufb06]/g, (letter) => letter.normalize('NFKC'));
    if (!text.trim()) continue;
    if (line && Math.abs(line.y - y) < line.size * 0.6) {
      const gap = (x - line.right) / line.size;
      line.text += (gap > 1.2 ? ' | ' : gap > 0.15 ? ' ' : '') + text;
      line.size = Math.max(line.size, Math.round(fontSize));
      line.right = x + width;
    } else lines.push({ text, size: Math.round(fontSize), y, page, right: x + width });
  }
  return lines;
}

function numberedSubheadingLevel(text: string, deepest: number): number | undefined {
  const level = numberedHeadingLevel(text);
  return level && deepest + level;
}
