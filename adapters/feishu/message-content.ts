import { z } from 'zod';
import { parseJsonOrUndefined } from '../../src/base/parse-json.js';
import type { ChatMessageEvent } from '../../src/conversation/chat-event.js';
import { extractDocumentLinks } from './documents/links.js';

interface FeishuIncomingMessage {
  readonly message_id: string;
  readonly message_type: string;
  readonly content: string;
  readonly senderId: string;
}

const textContentSchema = z.object({ text: z.string() });
const fileContentSchema = z.object({ file_key: z.string(), file_name: z.string() });
/** The duration is in milliseconds. */
const audioContentSchema = z.object({ file_key: z.string(), duration: z.number().optional() });
const textRunSchema = z.object({
  tag: z.string(),
  text: z.string().nullish(),
  user_id: z.string().nullish(),
  href: z.string().nullish(),
});
const postContentSchema = z.object({ title: z.string().nullish(), content: z.array(z.array(textRunSchema)) });

/**
 * `mentionNames` maps each mention key to its replacement text. Returns undefined for stickers, images and other
 * unsupported content.
 */
export function parseFeishuMessageContent(
  message: FeishuIncomingMessage,
  mentionNames: ReadonlyMap<string, string>,
): Pick<ChatMessageEvent, 'text' | 'files'> | undefined {
  const content = parseJsonOrUndefined(message.content);
  if (message.message_type === 'file') {
    const file = fileContentSchema.safeParse(content).data;
    return file && { text: '', files: [{ id: `${message.message_id}/${file.file_key}`, name: file.file_name }] };
  }
  if (message.message_type === 'audio') {
    const audio = audioContentSchema.safeParse(content).data;
    if (!audio) return undefined;
    const voice = { speakerId: message.senderId, durationMs: audio.duration };
    // It is Opus in an Ogg file. OpenAI refuses the same bytes under the name .opus.
    return { text: '', files: [{ id: `${message.message_id}/${audio.file_key}`, name: 'voice.ogg', voice }] };
  }
  const text = extractText(message.message_type, content)?.replace(/(@_user_\d+|@_all)( ?)/g, (whole, key, space) => {
    const name = key === '@_all' ? '@all' : mentionNames.get(key);
    return name === undefined ? whole : name && `${name}${space}`;
  });
  return text === undefined ? undefined : extractDocumentLinks(text);
}

function runText({ tag, text, user_id, href }: z.infer<typeof textRunSchema>): string | null | undefined {
  if (href && extractDocumentLinks(href).files.length > 0) return ` ${href} `;
  return tag === 'at' ? user_id : text;
}

function extractText(type: string, content: unknown): string | undefined {
  if (type === 'text') return textContentSchema.safeParse(content).data?.text;
  const post = type === 'post' ? postContentSchema.safeParse(content).data : undefined;
  if (!post) return undefined;
  const lines = post.content.map((runs) => runs.map(runText).join(''));
  return [post.title ?? '', ...lines].join('\n');
}
