import type { SharedFile } from '../../../src/conversation/chat-event.js';

const address = String.raw`https://(?:[\w-]+\.)+(?:feishu\.cn|larksuite\.com|larkoffice\.com)/((?:sheets|base|wiki)/[a-z\d]{16,})(?:[?#][\w=&%#.~+-]*)?`;
/** Feishu writes a link that has a title as `[title](address)`. */
const linkPattern = new RegExp(String.raw`\[[^\[\]\n]*\]\(${address}\)|${address}`, 'gi');

/** Takes the links to Sheets, Bases and wiki pages out of a text. A link's id is its path, such as `base/TOKEN`. */
export function extractDocumentLinks(text: string): { text: string; files: SharedFile[] } {
  const ids = new Set([...text.matchAll(linkPattern)].map(([, titled, bare]) => titled ?? bare ?? ''));
  return {
    text: text.replace(linkPattern, ' ').trim(),
    files: [...ids].map((id) => ({ id, name: id, linked: true })),
  };
}
