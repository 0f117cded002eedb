import { buildSampleCards } from '../../../cards/sample-cards.js';
import { conversationWords } from '../../../cards/wording/conversation.js';
import { formatCountWithNoun, okItem, type SetupCheckItem } from '../../../src/app/check/check-item.js';
import type { BotConfig } from '../../../src/app/config/bot-config.js';
import { randomId } from '../../../src/base/digest.js';
import { createRasterizer } from '../../../src/charts/render/rasterizer.js';
import type { Destination, SendOptions } from '../../../src/conversation/destination.js';
import type { MessageRef } from '../../../src/store/payloads.js';
import type { Language } from '../../../src/text/language.js';
import type { ChatAdapter } from '../../shared/chat-adapter.js';
import { isEmail } from '../../shared/directory-reference.js';
import { PlatformError } from '../../shared/platform-error.js';
import type { CliDependencies } from '../dependencies.js';

/**
 * Posts sample cards through each bot that can find the recipient: a chat id, an email address or a person id. A card
 * that was accepted only as a simpler variant is reported as refused.
 */
export async function* sendSampleCards(
  recipient: string,
  bots: readonly (readonly [string, BotConfig])[],
  language: Language,
  { openChatAdapter, log }: Pick<CliDependencies, 'openChatAdapter' | 'log'>,
): AsyncGenerator<SetupCheckItem> {
  const { rasterize, close } = createRasterizer();
  const receive = (): Promise<never> => Promise.reject(new Error('A check takes no events.'));
  const reasons: string[] = [];
  try {
    for (const [name, bot] of bots) {
      const refusals: unknown[] = [];
      const onRefusal = (error: unknown): void => void refusals.push(error);
      const quietLog = log.child({}, { level: 'error' });
      const adapter = await openChatAdapter(bot, { name, receive, rasterize, onRefusal, log: quietLog });
      const found = await findRecipient(adapter, recipient).catch((error: Error) => error);
      if (found instanceof Error) {
        reasons.push(`${name}: ${found.message}`);
        continue;
      }
      yield okItem(`Bot ${name}: found ${found.description}`);
      for (const [description, send] of buildSampleSends(adapter, found.place, language)) {
        await send().catch(onRefusal);
        const reason = [...new Set(refusals.splice(0).map(describeSendError))].join('; ');
        yield reason
          ? { level: 'error', text: `Bot ${name}: ${description}: ${reason}` }
          : okItem(`Bot ${name}: sent ${description}`);
      }
    }
  } finally {
    await close();
  }
  if (reasons.length === bots.length) {
    const why = reasons.length > 0 ? ` (${reasons.join('; ')})` : '';
    yield { level: 'error', text: `--send: No working bot reaches ${recipient}${why}. A bot must be in the chat.` };
  }
}

async function findRecipient(
  { directory }: ChatAdapter,
  recipient: string,
): Promise<{ place: Destination; description: string }> {
  if (isEmail(recipient) || recipient.includes(':user:')) {
    const [personId] = await directory.resolveReference(recipient);
    if (!personId) throw new Error('no such person');
    const { name = personId } = await directory.person(personId);
    return { place: { kind: 'person', personId }, description: name };
  }
  const { members } = await directory.chat(recipient);
  const description = `the chat, with ${formatCountWithNoun(members.length, 'member')}`;
  return { place: { kind: 'chat', chatId: recipient, direct: false }, description };
}

function buildSampleSends(
  adapter: ChatAdapter,
  destination: Destination,
  language: Language,
): [string, () => Promise<unknown>][] {
  const { answer, progress, analysis, ...others } = buildSampleCards(language);
  const newSendOptions = (): SendOptions => ({ key: randomId() });
  let first: MessageRef | undefined;
  // A real answer is a reply in a thread, which uses different API calls from a new message.
  const thread = (): Destination =>
    first && destination.kind === 'chat' ? { ...destination, replyTo: { messageId: first.messageId } } : destination;
  const file = { name: 'sample.csv', bytes: Buffer.from('region,revenue\nEast,120000\n') };

  async function sendAnswer(): Promise<void> {
    first = await adapter.send(answer, destination, newSendOptions());
  }
  async function editProgress(): Promise<void> {
    // Use the plain tone, because a progress card may be dropped near a rate limit.
    const sent = await adapter.send({ ...progress, tone: 'plain' }, thread(), newSendOptions());
    if (sent) await adapter.update(analysis, sent);
  }
  const samples: [string, () => Promise<unknown>][] = [
    ['an answer with a chart and a table', sendAnswer],
    ['a progress card, edited into an analysis', editProgress],
    ...Object.entries(others).map(([name, card]): (typeof samples)[number] => [
      `the ${name} card`,
      () => adapter.send(card, thread(), newSendOptions()),
    ]),
    ['a file', () => adapter.sendFile(file, thread(), newSendOptions())],
  ];
  if (destination.kind === 'person') {
    const text = conversationWords[language].replied;
    samples.push([
      'a mention',
      async () => adapter.mention?.(destination.personId, text, destination, newSendOptions()),
    ]);
  }
  return samples;
}

/** The platform's message can quote the card. That is safe here, because the card contains only sample data. */
function describeSendError(error: unknown): string {
  const platformMessage = error instanceof PlatformError ? error.platformMessage() : '';
  return `${(error as Error).message}${platformMessage && `: ${platformMessage.slice(0, 500)}`}`;
}
