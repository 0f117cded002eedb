import { z } from 'zod';
import type { MessageEvent } from '../../src/conversation/chat-event.js';
import { parseJson } from '../parse-json.js';

interface Message {
  readonly message_id: string;
  readonly message_type: string;
  readonly content: string;
}

const textContent = z.object({ text: z.string() });
const fileContent = z.object({ file_key: z.string(), file_name: z.string() });
const run = z.object({ tag: z.string(), text: z.string().nullish(), user_id: z.string().nullish() });
const postContent = z.object({ title: z.string().nullish(), content: z.array(z.array(run)) });

/** `names` holds what to write for each mention's key. Nothing for a sticker, an image, a recording and the like. */
export function readContent(
  message: Message,
  names: ReadonlyMap<string, string>,
): Pick<MessageEvent, 'text' | 'files'> | undefined {
  const content = parseJson(message.content);
  if (message.message_type === 'file') {
    const file = fileContent.safeParse(content).data;
    return file && { text: '', files: [{ id: `${message.message_id}/${file.file_key}`, name: file.file_name }] };
  }
  const text = textOf(message.message_type, content)?.replace(/(@_user_\d+|@_all)( ?)/g, (whole, key, space) => {
    const name = key === '@_all' ? '@all' : names.get(key);
    return name === undefined ? whole : name && `${name}${space}`;
  });
  return text === undefined ? undefined : { text: text.trim(), files: [] };
}

function textOf(type: string, content: unknown): string | undefined {
  if (type === 'text') return textContent.safeParse(content).data?.text;
  const post = type === 'post' ? postContent.safeParse(content).data : undefined;
  if (!post) return undefined;
  const lines = post.content.map((runs) => runs.map((item) => (item.tag === 'at' ? item.user_id : item.text)).join(''));
  return [post.title ?? '', ...lines].join('\n');
}
