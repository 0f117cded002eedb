import { sampleCards } from '../../cards/sample-cards.js';
import { conversationWords } from '../../cards/wording/conversation.js';
import { createRasterizer } from '../../src/charts/rasterizer.js';
import type { BotConfig } from '../../src/config/bot.js';
import type { Place, SendOptions, Sent } from '../../src/conversation/place.js';
import { randomId } from '../../src/digest.js';
import type { Language } from '../../src/language.js';
import { counted, type Item, ok } from '../../src/workspace/check/item.js';
import { PlatformError } from '../platform-error.js';
import { isEmail } from '../references.js';
import type { Surface } from '../surface.js';
import type { Parts } from './parts.js';

/**
 * Posts sample cards through each bot that knows the recipient: a chat's id, an email address or a person's id.
 * A card that went only in a plainer form counts as refused.
 */
export async function* sendSamples(
  recipient: string,
  bots: readonly (readonly [string, BotConfig])[],
  language: Language,
  { openSurface, log }: Pick<Parts, 'openSurface' | 'log'>,
): AsyncGenerator<Item> {
  const { rasterize, close } = createRasterizer();
  const receive = (): Promise<never> => Promise.reject(new Error('A check takes no events.'));
  const reasons: string[] = [];
  try {
    for (const [name, bot] of bots) {
      const refusals: unknown[] = [];
      const onRefusal = (error: unknown): void => void refusals.push(error);
      const quiet = log.child({}, { level: 'error' });
      const surface = await openSurface(bot, { name, receive, rasterize, onRefusal, log: quiet });
      const found = await findRecipient(surface, recipient).catch((error: Error) => error);
      if (found instanceof Error) {
        reasons.push(`${name}: ${found.message}`);
        continue;
      }
      yield ok(`Bot ${name}: found ${found.description}`);
      for (const [what, send] of samplesFor(surface, found.place, language)) {
        await send().catch(onRefusal);
        const reason = [...new Set(refusals.splice(0).map(describe))].join('; ');
        yield reason ? { level: 'error', text: `Bot ${name}: ${what}: ${reason}` } : ok(`Bot ${name}: sent ${what}`);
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
  { directory }: Surface,
  recipient: string,
): Promise<{ place: Place; description: string }> {
  if (isEmail(recipient) || recipient.includes(':user:')) {
    const [personId] = await directory.peopleIn(recipient);
    if (!personId) throw new Error('no such person');
    const { name = personId } = await directory.person(personId);
    return { place: { kind: 'person', personId }, description: name };
  }
  const { members } = await directory.chat(recipient);
  const description = `the chat, with ${counted(members.length, 'member')}`;
  return { place: { kind: 'chat', chatId: recipient, direct: false }, description };
}

function samplesFor(surface: Surface, place: Place, language: Language): [string, () => Promise<unknown>][] {
  const { answer, progress, analysis, ...others } = sampleCards(language);
  const once = (): SendOptions => ({ key: randomId() });
  let first: Sent | undefined;
  // A real answer goes under its question, which takes other calls than a new message does.
  const thread = (): Place =>
    first && place.kind === 'chat' ? { ...place, replyTo: { messageId: first.messageId } } : place;
  const file = { name: 'sample.csv', bytes: Buffer.from('region,revenue\nEast,120000\n') };

  async function sendAnswer(): Promise<void> {
    first = await surface.send(answer, place, once());
  }
  async function editProgress(): Promise<void> {
    // A card in the tone of progress may be dropped near a rate limit.
    const sent = await surface.send({ ...progress, tone: 'plain' }, thread(), once());
    if (sent) await surface.update(analysis, sent);
  }
  const samples: [string, () => Promise<unknown>][] = [
    ['an answer with a chart and a table', sendAnswer],
    ['a progress card, edited into an analysis', editProgress],
    ...Object.entries(others).map(([name, card]): (typeof samples)[number] => [
      `the ${name} card`,
      () => surface.send(card, thread(), once()),
    ]),
    ['a file', () => surface.sendFile(file, thread(), once())],
  ];
  if (place.kind === 'person') {
    const text = conversationWords[language].replied;
    samples.push(['a mention', async () => surface.mention?.(place.personId, text, place, once())]);
  }
  return samples;
}

/** The platform's own words can quote the card, which here holds only made-up data. */
function describe(error: unknown): string {
  const said = error instanceof PlatformError ? error.platformMessage() : '';
  return `${(error as Error).message}${said && `: ${said.slice(0, 500)}`}`;
}
