import type { Card } from '../cards/card.js';
import type { Images } from '../cards/render/fit-card.js';
import { plainText } from '../cards/render/plain-text.js';
import { Undeliverable } from '../src/conversation/place.js';
import type { ChartImages } from './chart-images.js';
import { failedWith, type PlatformError } from './platform-error.js';
import type { SurfaceContext } from './surface.js';

interface Attempts<T> {
  asCard(card: Card, images: Images): Promise<T>;
  /** The last resort, once every form of card has been refused. */
  otherwise(): Promise<T>;
}

/** Offers a card in ever plainer forms until the platform takes one: whole, without charts, as text with its buttons, as text. */
export async function offerCard<T>(
  card: Card,
  charts: ChartImages,
  { log, onRefusal }: Pick<SurfaceContext, 'log' | 'onRefusal'>,
  attempts: Attempts<T>,
): Promise<T> {
  for (const [form, images] of formsOf(card, await charts.of(card))) {
    try {
      return await attempts.asCard(form, images);
    } catch (err) {
      if (!failedWith(err, 'refused')) throw err;
      log.warn({ err }, 'A card was refused; trying a plainer form');
      onRefusal?.(err);
      charts.forget(images);
    }
  }
  try {
    return await attempts.otherwise();
  } catch (error) {
    if (failedWith(error, 'refused')) throw new Undeliverable(error.message);
    throw error;
  }
}

/** Progress is not worth a plainer form. */
export function dropIfRefused(error: unknown): undefined {
  if (!isRefusal(error)) throw error;
}

/** For what has no plainer form. */
export function undeliverableIfRefused(error: unknown): never {
  throw isRefusal(error) ? new Undeliverable(error.message) : error;
}

function isRefusal(error: unknown): error is PlatformError {
  return failedWith(error, 'refused') || failedWith(error, 'filtered');
}

function* formsOf(card: Card, images: Images): Generator<[Card, Images]> {
  const none: Images = new Map();
  yield [card, images];
  if (images.size > 0) yield [card, none];
  const text = { kind: 'text', text: plainText(card) } as const;
  const controls = card.blocks.filter((block) => block.kind === 'controls' || block.kind === 'input');
  if (controls.length > 0) yield [{ ...card, title: undefined, blocks: [text, ...controls] }, none];
  yield [{ ...card, title: undefined, blocks: [text] }, none];
}
