import mammoth from 'mammoth';
import type { DocumentBlock } from '../chunking.js';
import { numberedHeadingLevel } from './text.js';

const entities: Readonly<Record<string, string>> = { amp: '&', lt: '<', gt: '>', quot: '"' };

/** Mammoth writes a handful of well-formed tags and escapes all text, so its HTML can be read tag by tag. */
export async function readDocxBlocks(buffer: Buffer): Promise<DocumentBlock[]> {
  const convertImage = mammoth.images.imgElement(async () => ({ src: '' }));
  const { value } = await mammoth.convertToHtml(
    { buffer },
    { convertImage, includeEmbeddedStyleMap: false, styleMap: ["p[style-name='Title'] => h1:fresh"] },
  );
  const blocks: DocumentBlock[] = [];
  let [text, plain] = ['', ''];
  let [tableDepth, bold] = [0, false];
  let header: string | undefined;
  const flushBlock = (block: Omit<DocumentBlock, 'text'>): void => {
    if (text.trim()) blocks.push({ ...block, text: text.trim().replace(/ +/g, ' ') });
    [text, plain] = ['', ''];
  };

  for (const [whole, closing, tag] of value.matchAll(/<(\/?)(\w+)[^>]*>|[^<]+/g)) {
    if (!tag) {
      text += whole.replace(/&(\w+);/g, (entity: string, name: string) => entities[name] ?? entity);
      if (!bold) plain += whole;
    } else if (tag === 'strong') bold = !closing;
    else if (tag === 'table') {
      tableDepth += closing ? -1 : 1;
      if (tableDepth === 0) header = undefined;
    } else if (tableDepth === 1 && tag === 'tr' && closing) {
      text = text.replace(/ \| $/, '');
      flushBlock({ header });
      header ??= blocks.at(-1)?.text;
    } else if (tableDepth > 0 && /^t[dh]$/.test(tag)) text += closing ? ' | ' : '';
    else if (tag === 'br') text += tableDepth > 0 ? ' ' : '\n';
    else if (/^(?:p|li|h\d)$/.test(tag)) {
      if (tableDepth > 0) text += ' ';
      else if (tag.startsWith('h')) flushBlock({ level: closing ? Number(tag[1]) : undefined });
      else flushBlock({ level: closing && tag === 'p' ? manualHeadingLevel(text.trim(), plain) : undefined });
    }
  }
  return blocks;
}

/** Many writers number a line or make it bold rather than give it a heading's style. */
function manualHeadingLevel(text: string, notBold: string): number | undefined {
  return (
    numberedHeadingLevel(text) ?? (!notBold.trim() && text.length <= 40 && !/[。.!！，,]/.test(text) ? 6 : undefined)
  );
}
