import type { Language } from '../../../src/text/language.js';

export const fullAnswerWords = {
  en: {
    open: 'Open in full',
    filter: 'Filter rows',
    signIn:
      'To see this answer, send “sign in” to the bot in Feishu or Slack, and open the link that it sends you in this browser.',
    refused: 'This answer has expired, or it is not one that you may see. Ask the bot yourself to get a new one.',
  },
  'zh-CN': {
    open: '查看完整结果',
    filter: '筛选',
    signIn: '要查看这个回答，请在飞书或 Slack 里给机器人发送“登录”，再用这个浏览器打开它发来的链接。',
    refused: '这个回答已过期，或者你没有权限查看。可以直接向机器人再问一次。',
  },
} satisfies Record<Language, Record<string, string>>;
