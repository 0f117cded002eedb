import { z } from 'zod';

const optionalText = z.string().optional();
const elementSchema = z.object({
  type: z.string(),
  text: z.unknown().optional(),
  url: optionalText,
  name: optionalText,
  range: optionalText,
  user_id: optionalText,
  usergroup_id: optionalText,
  channel_id: optionalText,
  get elements() {
    return z.array(elementSchema).optional();
  },
});
type SlackRichTextElement = z.infer<typeof elementSchema>;

/** Marks the bot's mention, so that it can be removed together with the space after it. */
const botMentionPlaceholder = '\ufffc';

/**
 * Returns the message as plain text without the bot's mention. Prefers the rich text blocks, which contain no markup
 * such as `*bold*`.
 */
export function extractSlackMessageText(
  message: { readonly text: string; readonly blocks?: unknown },
  botId: string,
): string {
  const blocks = z.array(elementSchema).safeParse(message.blocks).data ?? [];
  const rich = blocks.filter((block) => block.type === 'rich_text');
  const text = rich.length > 0 ? joinElementLines(rich, botId) : mrkdwnToText(message.text, botId);
  return text.replace(/\ufffc[ \u00a0]?/g, '').trim();
}

function joinElementLines(elements: readonly SlackRichTextElement[], botId: string): string {
  return elements.map((item) => elementText(item, botId).replace(/\n$/, '')).join('\n');
}

function elementText(item: SlackRichTextElement, botId: string): string {
  switch (item.type) {
    case 'rich_text':
    case 'rich_text_list':
      return joinElementLines(item.elements ?? [], botId);
    case 'user':
      return item.user_id === botId ? botMentionPlaceholder : `@${item.user_id}`;
    case 'usergroup':
    case 'broadcast':
      return `@${item.usergroup_id ?? item.range}`;
    case 'channel':
      return `#${item.channel_id}`;
    case 'emoji':
      return `:${item.name}:`;
    default:
      if (item.elements) return item.elements.map((child) => elementText(child, botId)).join('');
      return typeof item.text === 'string' && item.text ? item.text : (item.url ?? '');
  }
}

function mrkdwnToText(text: string, botId: string): string {
  return text
    .replace(/<([^<>|]*)(?:\|([^<>]*))?>/g, (_whole, target: string, label?: string) => {
      if (target === `@${botId}`) return botMentionPlaceholder;
      if (/^[@#]/.test(target)) return label ? `${target[0]}${label}` : target;
      return label || target.replace(/^!/, '@');
    })
    .replaceAll('&lt;', '<')
    .replaceAll('&gt;', '>')
    .replaceAll('&amp;', '&');
}
