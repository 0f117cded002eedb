import type { Card } from '../../cards/card.js';
import { mapTexts } from '../../cards/render/card-texts.js';
import { platformLimitsWording } from '../../cards/wording/platform-limits.js';
import { Undeliverable } from '../../src/conversation/place.js';
import { failedWith } from '../platform-error.js';
import type { SurfaceContext } from '../surface.js';

const email = /[\w.+-]{1,64}@[\w-]{1,63}(\.[\w-]{1,63})+/g;
/** Phone, identity and card numbers. Figures are written with separators or decimals, so they never match. */
const longNumber = /(?<![\d.])(\d{11,19}[xX]?|\d{3,4}[ -]\d{3,4}[ -]\d{4}|0\d{2,3}-\d{7,8})(?!\d|\.\d)/g;

/**
 * An organisation can have Feishu stop messages that hold personal details. That rule is respected:
 * the card goes again with them masked, and if that is stopped too, the person is told what happened.
 */
export async function withinLeakFilter<T>(
  card: Card,
  { log, onRefusal }: Pick<SurfaceContext, 'log' | 'onRefusal'>,
  deliver: (card: Card) => Promise<T>,
): Promise<T> {
  for (const form of [() => card, () => masked(card), () => notice(card, 'filtered')]) {
    try {
      return await deliver(form());
    } catch (err) {
      if (!failedWith(err, 'filtered')) throw err;
      log.warn({ err }, 'A card was filtered; trying a masked form');
      onRefusal?.(err);
    }
  }
  throw new Undeliverable("Feishu's content filter stopped every form of the message");
}

/** Says why the card is not shown, and holds nothing of it. */
export function notice({ language }: Card, why: 'filtered' | 'withheld'): Card {
  const text = platformLimitsWording[language][why];
  return { language, tone: 'warning', blocks: [{ kind: 'text', text }], summary: text, restricted: false };
}

function masked(card: Card): Card {
  const hidden = mapTexts(card, (text) => text.replace(email, '•••').replace(longNumber, '•••'));
  // A chart's labels would show the same details.
  const blocks = hidden.blocks.filter((block) => block.kind !== 'chart');
  return { ...hidden, blocks: [...blocks, { kind: 'notes', notes: [platformLimitsWording[card.language].masked] }] };
}
