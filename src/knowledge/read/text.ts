import type { DocumentBlock } from '../chunking.js';

/** Markdown and plain text, line by line. Plain text has no marks, so there a short numbered line is a heading. */
export function readTextBlocks(source: string, markdown: boolean): DocumentBlock[] {
  const blocks: DocumentBlock[] = [];
  let paragraph: string[] = [];
  let fence: string | undefined;
  let header: string | undefined;
  const flushParagraph = (level?: number): void => {
    if (paragraph.length > 0) blocks.push({ text: paragraph.join('\n'), level });
    paragraph = [];
  };

  for (const rawLine of stripHiddenMarkdown(source, markdown).split('\n')) {
    const line = rawLine.trim();
    const mark = /^(?:```|~~~)/.exec(line)?.[0];
    if (mark && (!fence || fence === mark)) {
      flushParagraph();
      fence = fence ? undefined : mark;
      continue;
    }
    if (fence) {
      paragraph.push(rawLine.trimEnd());
      continue;
    }
    const text = markdown ? stripInlineMarkdown(line) : line.replace(/\s+/g, ' ');
    const hashes = /^#{1,6}(?= |\p{Script=Han})/u.exec(text)?.[0].length;
    const level = hashes ?? (markdown ? undefined : numberedHeadingLevel(text));
    if (!line.startsWith('|')) header = undefined;

    if (/^(?:={3,}|-{3,})$/.test(line))
      flushParagraph(paragraph.length === 1 ? (line.startsWith('=') ? 1 : 2) : undefined);
    else if (!/[^\s|:-]/.test(text)) flushParagraph();
    else if (level) {
      flushParagraph();
      blocks.push({ text: text.replace(/^#+ ?| #+$/g, ''), level });
    } else if (line.startsWith('|')) {
      flushParagraph();
      const row = text.replace(/^\| ?| ?\|$/g, '');
      blocks.push({ text: row, header });
      header ??= row;
    } else {
      if (/^(?:[-*+]|\d+[.)]) /.test(text)) flushParagraph();
      paragraph.push(text);
    }
  }
  flushParagraph();
  return blocks;
}

/** The depth of a line such as "第二章 退款", "三、毛利" or "2.1 Refunds". "1. …" is as often an item of a list. */
export function numberedHeadingLevel(line: string): number | undefined {
  if (line.length > 40 || /[。，；：.,;:]$|[。，；：:]./.test(line)) return undefined;
  if (/^第.{1,4}章/.test(line)) return 1;
  if (/^(?:第.{1,4}节|[一二三四五六七八九十]+、)/.test(line)) return 2;
  return /^(?:[(（][一二三四五六七八九十]+[)）]|\d{1,2}(?:\.\d{1,2})+ [\p{Lu}\p{Script=Han}])/u.test(line)
    ? 3
    : undefined;
}

/** Front matter and comments, which a reader of the page never sees. */
function stripHiddenMarkdown(source: string, markdown: boolean): string {
  return markdown ? source.replace(/^---\n\w+:[\s\S]*?\n---\n|<!--[\s\S]*?(?:-->|$)/g, '') : source;
}

function stripInlineMarkdown(line: string): string {
  return line
    .replace(/\s+/g, ' ')
    .replace(/^(?:> ?)+|!\[[^[\]]*\]\([^()]*\)|`/g, '')
    .replace(/\*\*([^*]+)\*\*/g, '$1')
    .replace(/\[([^[\]]+)\]\([^()]*\)/g, '$1');
}
