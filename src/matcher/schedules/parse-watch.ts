import { foldWidth } from '../../text/fold.js';

const unusual = '(?:unusual|abnormal|odd|strange|off)';
const tellMe = '(?:tell|alert|notify|warn|ping|let) (?:me|us)(?: know)?';
const remindMe = '(?:就|请|则)*(?:提醒|通知|告诉)(?:一下)?我们?(?:一下)?';
const watchPatterns = [
  `(?:watch|monitor|keep an eye on) (.+?)(?: for (?:me|us|anomalies|anything ${unusual}))?(?:,? and ${tellMe} (?:if|when) (?:it|anything) (?:is|looks) ${unusual})?`,
  `${tellMe},? (?:if|when|whenever) (.+?) (?:is|are|looks?|gets?) ${unusual}`,
  `(?:帮我们?)?(?:盯着|盯住|盯|监控|监测)(?:一下|下|着点)?(.+?)(?:,? ?有?异常(?:的话|时)?${remindMe})?`,
  `(?:如果|若|当|一旦|要是)?(.+?)(?:有|出现)?异常(?:波动)?(?:的时候|的话|时)?,? ?${remindMe}`,
].map((pattern) => new RegExp(`^(?:please |请)?${pattern}$`, 'i'));

/** "Watch revenue": the words for what to watch. */
export function parseWatch(message: string): string | undefined {
  if (message.length > 200) return undefined;
  const text = foldWidth(message)
    .trim()
    .replace(/[.!。]+$/, '');
  return watchPatterns.map((pattern) => pattern.exec(text)?.[1]).find(Boolean);
}
