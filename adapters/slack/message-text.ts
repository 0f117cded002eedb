import { z } from 'zod';

const optionalText = z.string().optional();
const element = z.object({
  type: z.string(),
  text: z.unknown().optional(),
  url: optionalText,
  name: optionalText,
  range: optionalText,
  user_id: optionalText,
  usergroup_id: optionalText,
  channel_id: optionalText,
  get elements() {
    return z.array(element).optional();
  },
});
type Element = z.infer<typeof element>;

/** Stands where the bot was mentioned, until the space after it can go too. */
const ownMention = '\ufffc';

/** What was typed, as plain text without the bot's own mention. Its rich text is preferred, where bold is not `*bold*`. */
export function messageText(message: { readonly text: string; readonly blocks?: unknown }, botId: string): string {
  const blocks = z.array(element).safeParse(message.blocks).data ?? [];
  const rich = blocks.filter((block) => block.type === 'rich_text');
  const text = rich.length > 0 ? lines(rich, botId) : fromMrkdwn(message.text, botId);
  return text.replace(/\ufffc[ \u00a0]?/g, '').trim();
}

function lines(elements: readonly Element[], botId: string): string {
  return elements.map((item) => textOf(item, botId).replace(/\n$/, '')).join('\n');
}

function textOf(item: Element, botId: string): string {
  switch (item.type) {
    case 'rich_text':
    case 'rich_text_list':
      return lines(item.elements ?? [], botId);
    case 'user':
      return item.user_id === botId ? ownMention : `@${item.user_id}`;
    case 'usergroup':
    case 'broadcast':
      return `@${item.usergroup_id ?? item.range}`;
    case 'channel':
      return `#${item.channel_id}`;
    case 'emoji':
      return `:${item.name}:`;
    default:
      if (item.elements) return item.elements.map((child) => textOf(child, botId)).join('');
      return typeof item.text === 'string' && item.text ? item.text : (item.url ?? '');
  }
}

function fromMrkdwn(text: string, botId: string): string {
  return text
    .replace(/<([^<>|]*)(?:\|([^<>]*))?>/g, (_whole, target: string, label?: string) => {
      if (target === `@${botId}`) return ownMention;
      if (/^[@#]/.test(target)) return label ? `${target[0]}${label}` : target;
      return label || target.replace(/^!/, '@');
    })
    .replaceAll('&lt;', '<')
    .replaceAll('&gt;', '>')
    .replaceAll('&amp;', '&');
}
