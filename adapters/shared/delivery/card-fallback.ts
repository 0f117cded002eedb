import type { Card } from '../../../cards/card.js';
import type { ChartImageIds } from '../../../cards/render/fit-card.js';
import { renderPlainText } from '../../../cards/render/plain-text.js';
import { UndeliverableError } from '../../../src/conversation/destination.js';
import type { ChatAdapterContext } from '../chat-adapter.js';
import { isPlatformFailure, type PlatformError } from '../platform-error.js';
import type { ChartUploader } from './chart-uploader.js';

interface CardSendMethods<T> {
  sendCard(card: Card, images: ChartImageIds): Promise<T>;
  /** Called after the platform has refused every variant of the card. */
  sendLastResort(): Promise<T>;
}

/**
 * Sends simpler and simpler variants of a card until the platform accepts one: the full card, without charts, text with
 * buttons, text only.
 */
export async function sendCardWithFallback<T>(
  card: Card,
  charts: ChartUploader,
  { log, onRefusal }: Pick<ChatAdapterContext, 'log' | 'onRefusal'>,
  methods: CardSendMethods<T>,
): Promise<T> {
  for (const [variant, images] of cardVariants(card, await charts.uploadCharts(card))) {
    try {
      return await methods.sendCard(variant, images);
    } catch (err) {
      if (!isPlatformFailure(err, 'refused')) throw err;
      log.warn({ err }, 'A card was refused; trying a plainer form');
      onRefusal?.(err);
      charts.invalidate(images);
    }
  }
  try {
    return await methods.sendLastResort();
  } catch (error) {
    if (isPlatformFailure(error, 'refused')) throw new UndeliverableError(error.message);
    throw error;
  }
}

/** A refused progress card is dropped, not retried as a simpler variant. */
export function dropIfRefused(error: unknown): undefined {
  if (!isRefusal(error)) throw error;
}

/** For messages that have no simpler variant, such as files and mentions. */
export function throwUndeliverableIfRefused(error: unknown): never {
  throw isRefusal(error) ? new UndeliverableError(error.message) : error;
}

function isRefusal(error: unknown): error is PlatformError {
  return isPlatformFailure(error, 'refused') || isPlatformFailure(error, 'filtered');
}

function* cardVariants(card: Card, images: ChartImageIds): Generator<[Card, ChartImageIds]> {
  const noImages: ChartImageIds = new Map();
  yield [card, images];
  if (images.size > 0) yield [card, noImages];
  const text = { kind: 'text', text: renderPlainText(card) } as const;
  const controls = card.blocks.filter((block) => block.kind === 'controls' || block.kind === 'input');
  if (controls.length > 0) yield [{ ...card, title: undefined, blocks: [text, ...controls] }, noImages];
  yield [{ ...card, title: undefined, blocks: [text] }, noImages];
}
