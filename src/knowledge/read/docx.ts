import mammoth from 'mammoth';
import type { Block } from '../split.js';
import { numberedLevel } from './text.js';

const entities: Readonly<Record<string, string>> = { amp: '&', lt: '<', gt: '>', quot: '"' };

/** Mammoth writes a handful of well-formed tags and escapes all text, so its HTML can be read tag by tag. */
export async function docxBlocks(buffer: Buffer): Promise<Block[]> {
  const convertImage = mammoth.images.imgElement(async () => ({ src: '' }));
  const { value } = await mammoth.convertToHtml(
    { buffer },
    { convertImage, includeEmbeddedStyleMap: false, styleMap: ["p[style-name='Title'] => h1:fresh"] },
  );
  const blocks: Block[] = [];
  let [text, plain] = ['', ''];
  let [tables, bold] = [0, false];
  let header: string | undefined;
  const end = (block: Omit<Block, 'text'>): void => {
    if (text.trim()) blocks.push({ ...block, text: text.trim().replace(/ +/g, ' ') });
    [text, plain] = ['', ''];
  };

  for (const [whole, closing, tag] of value.matchAll(/<(\/?)(\w+)[^>]*>|[^<]+/g)) {
    if (!tag) {
      text += whole.replace(/&(\w+);/g, (entity: string, name: string) => entities[name] ?? entity);
      if (!bold) plain += whole;
    } else if (tag === 'strong') bold = !closing;
    else if (tag === 'table') {
      tables += closing ? -1 : 1;
      if (tables === 0) header = undefined;
    } else if (tables === 1 && tag === 'tr' && closing) {
      text = text.replace(/ \| $/, '');
      end({ header });
      header ??= blocks.at(-1)?.text;
    } else if (tables > 0 && /^t[dh]$/.test(tag)) text += closing ? ' | ' : '';
    else if (tag === 'br') text += tables > 0 ? ' ' : '\n';
    else if (/^(?:p|li|h\d)$/.test(tag)) {
      if (tables > 0) text += ' ';
      else if (tag.startsWith('h')) end({ level: closing ? Number(tag[1]) : undefined });
      else end({ level: closing && tag === 'p' ? styledByHand(text.trim(), plain) : undefined });
    }
  }
  return blocks;
}

/** Many writers number a line or make it bold rather than give it a heading's style. */
function styledByHand(text: string, notBold: string): number | undefined {
  return numberedLevel(text) ?? (!notBold.trim() && text.length <= 40 && !/[。.!！，,]/.test(text) ? 6 : undefined);
}
