import type { Card } from '../../cards/card.js';
import { mapCardTexts } from '../../cards/render/card-texts.js';
import { platformLimitWords } from '../../cards/wording/platform-limits.js';
import { UndeliverableError } from '../../src/conversation/destination.js';
import type { ChatAdapterContext } from '../shared/chat-adapter.js';
import { isPlatformFailure } from '../shared/platform-error.js';

const emailPattern = /[\w.+-]{1,64}@[\w-]{1,63}(\.[\w-]{1,63})+/g;
/** Phone, identity and card numbers. Figures are written with separators or decimals, so they never match. */
const longNumberPattern = /(?<![\d.])(\d{11,19}[xX]?|\d{3,4}[ -]\d{3,4}[ -]\d{4}|0\d{2,3}-\d{7,8})(?!\d|\.\d)/g;

/**
 * An organisation can make Feishu block messages that contain personal data. A blocked card is sent again with that
 * data masked. If it is still blocked, the person gets a notice instead.
 */
export async function sendThroughContentFilter<T>(
  card: Card,
  { log, onRefusal }: Pick<ChatAdapterContext, 'log' | 'onRefusal'>,
  deliver: (card: Card) => Promise<T>,
): Promise<T> {
  for (const buildVariant of [() => card, () => maskPersonalData(card), () => withheldNoticeCard(card, 'filtered')]) {
    try {
      return await deliver(buildVariant());
    } catch (err) {
      if (!isPlatformFailure(err, 'filtered')) throw err;
      log.warn({ err }, 'A card was filtered; trying a masked form');
      onRefusal?.(err);
    }
  }
  throw new UndeliverableError("Feishu's content filter stopped every form of the message");
}

/** A card that explains why the original is not shown. It contains none of the original's content. */
export function withheldNoticeCard({ language }: Card, reason: 'filtered' | 'withheld'): Card {
  const text = platformLimitWords[language][reason];
  return { language, tone: 'warning', blocks: [{ kind: 'text', text }], summary: text, restricted: false };
}

function maskPersonalData(card: Card): Card {
  const hidden = mapCardTexts(card, (text) => text.replace(emailPattern, '•••').replace(longNumberPattern, '•••'));
  // A chart's labels would show the same details.
  const blocks = hidden.blocks.filter((block) => block.kind !== 'chart');
  return { ...hidden, blocks: [...blocks, { kind: 'notes', notes: [platformLimitWords[card.language].masked] }] };
}
