import { foldWidth } from '../../text/fold.js';
import { numeralPattern, parseNumeral } from '../../text/parse-numeral.js';
import type { AlertThreshold } from './schedule-request.js';

const englishAlertPattern =
  /^(?:please )?(?:tell|alert|notify|warn|ping|let) (?:me|us)(?: know)?,? (?:if|when|whenever) (.+)$|^(?:if|when|whenever) (.+?),? (?:please )?(?:tell|alert|notify|warn|ping|let) (?:me|us)(?: know)?$/i;
const chineseAlertPattern =
  /^(?:如果|若|当|一旦|要是)?(.+?)(?:的时候|的话|时)?,? ?(?:就|请|则)*(?:提醒|通知|告诉|告警|报警)(?:一下)?我们?(?:一下)?$/;

const comparisonWords = {
  below:
    '(?:(?:falls|drops|goes|dips|is|are|fall|drop|go|gets) )?(?:below|under|less than|lower than)|<|低于|小于|少于|跌破|不足|不到',
  above:
    '(?:(?:rises|goes|climbs|is|are|rise|go|gets) )?(?:above|over|more than|greater than|higher than)|exceeds?|passes|>|高于|大于|超过|多于|突破',
  reaching: 'reach(?:es)?|hits?|达到',
};
const conditionPattern = new RegExp(
  `^(.+?) ?(?:(${comparisonWords.below})|(${comparisonWords.above})|(${comparisonWords.reaching})) ?[$¥]?(-)?(${numeralPattern}) ?(%|percent)?(?:元|单|件|人|笔|个)?$`,
  'i',
);

/** "Tell me if daily revenue falls below 50k": what to watch, and the threshold. */
export function parseAlert(message: string): { question: string; threshold: AlertThreshold } | undefined {
  if (message.length > 200) return undefined;
  const text = foldWidth(message)
    .trim()
    .replace(/[.!。]+$/, '');
  const clause = (englishAlertPattern.exec(text) ?? chineseAlertPattern.exec(text))?.slice(1).find(Boolean);
  const [, question, below, , reaching, minus, amount, percent] = conditionPattern.exec(clause ?? '') ?? [];
  // "Is not below" must not be read as "below".
  if (!question || !amount || /(?:不|没有?|未|\bnot|n't|\bnever|\bno)$/i.test(question)) return undefined;
  const value = parseNumeral(amount)
    .value.dividedBy(percent ? 100 : 1)
    .times(minus ? -1 : 1)
    .toNumber();
  return { question, threshold: { side: below ? 'below' : 'above', inclusive: reaching !== undefined, value } };
}
