import { extractTextItems, getDocumentProxy, type StructuredTextItem } from 'unpdf';
import type { Block } from '../split.js';
import { numberedLevel } from './text.js';

interface Line {
  text: string;
  size: number;
  readonly y: number;
  readonly page: number;
  right: number;
}

/** A PDF has only placed letters: larger type makes a heading, and a line that reaches the margin runs on. */
export async function pdfBlocks(bytes: Uint8Array): Promise<Block[]> {
  const { items } = await extractTextItems(await getDocumentProxy(new Uint8Array(bytes), { verbosity: 0 }));
  const lines = items.flatMap((page, at) => linesOf(page, at + 1));
  const letters = new Map<number, number>();
  for (const { size, text } of lines) letters.set(size, (letters.get(size) ?? 0) + text.length);
  const [[body = 0] = []] = [...letters].sort((a, b) => b[1] - a[1]);
  const headingSizes = [...letters.keys()].filter((size) => size > body * 1.12).sort((a, b) => b - a);
  const margin = lines.reduce((most, { right }) => Math.max(most, right), 0);

  const blocks: { text: string; level?: number; page: number }[] = [];
  for (const [at, { text, size, y, page }] of lines.entries()) {
    const [above, block] = [lines[at - 1], blocks.at(-1)];
    const near = above?.page === page && above.size === size && Math.abs(above.y - y) < size * 2;
    if (block && near && above.right > margin - size * 6 && !/[。.!?！？]$/.test(above.text))
      block.text += /[\u3000-\u9fff\uff00-\uffef-]$/.test(above.text) ? text : ` ${text}`;
    else blocks.push({ text, page, level: headingSizes.indexOf(size) + 1 || belowAll(text, headingSizes.length) });
  }
  return blocks;
}

function linesOf(items: readonly StructuredTextItem[], page: number): Line[] {
  const lines: Line[] = [];
  for (const { str, x, y, width, fontSize } of items) {
    const line = lines.at(-1);
    // Fonts often map a character to the radical, and two letters to the ligature, that looks the same.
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

function belowAll(text: string, deepest: number): number | undefined {
  const level = numberedLevel(text);
  return level && deepest + level;
}
