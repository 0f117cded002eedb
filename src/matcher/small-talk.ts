import { normalizeMessage } from '../text/language.js';

export const smallTalkPatterns = {
  greeting: /^(hi|hello|hey|good (morning|afternoon|evening)|你好|您好|嗨|哈喽|在吗|早上好|早)( there)?[呀啊]?$/,
  thanks:
    /^((ok(ay)?|great|cool|nice|got it|好的?|收到)[ ,]*)?(thanks?( you)?( a lot| so much)?|thx|谢谢你?|謝謝|多谢|感谢|辛苦了)?[啦了哈呀]?$/,
  help: /^(help( me)?|how (do i use (this|you)|does this work)|(你|这个)?(怎么|如何)使?用|what can (i ask( you)?|(you|u) (do|answer))|帮助|幫助|(我)?(能|可以)问(你)?(些)?(什么|啥|哪些)(问题)?|你(能|可以|会)(做|干|回答)(些)?(什么|啥))[呢呀]?$/,
};

/** A greeting, thanks or a call for help, which is about no data. */
export function isSmallTalk(message: string): boolean {
  const text = normalizeMessage(message);
  return text !== '' && Object.values(smallTalkPatterns).some((pattern) => pattern.test(text));
}
