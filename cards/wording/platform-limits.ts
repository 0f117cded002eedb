import type { Language } from '../../src/text/language.js';

interface PlatformLimitWords {
  /** The toast after a click. */
  readonly received: string;
  readonly shortened: string;
  readonly rowsShown: (rows: number) => string;
  readonly columnsShown: (shown: number, all: number) => string;
  readonly noChart: string;
  readonly masked: string;
  readonly filtered: string;
  readonly withheld: string;
}

export const platformLimitWords: Record<Language, PlatformLimitWords> = {
  en: {
    received: 'Got it',
    shortened: 'Shortened to fit in one message.',
    rowsShown: (rows) => (rows === 1 ? 'Only the first row fits here' : `Only the first ${rows} rows fit here`),
    columnsShown: (shown, all) => `First ${shown} of ${all} columns`,
    noChart: 'The chart could not be shown.',
    masked: "Phone numbers, email addresses and long ids are masked: your organisation's message filter blocks them.",
    filtered:
      "Your organisation's message filter blocked this reply. Try asking for totals, or leave out personal details.",
    withheld:
      'This reply could not be shown as a card, and it holds restricted data that must not go out as forwardable text. Please ask again.',
  },
  'zh-CN': {
    received: '收到',
    shortened: '内容过长，已截取部分显示。',
    rowsShown: (rows) => `篇幅有限，仅显示前 ${rows} 行`,
    columnsShown: (shown, all) => `共 ${all} 列，仅显示前 ${shown} 列`,
    noChart: '图表暂时无法显示。',
    masked: '受企业消息安全策略限制，手机号、邮箱和较长的编号已隐去。',
    filtered: '这条回复被企业消息安全策略拦截了。可以改问汇总数据，或去掉个人信息后再试。',
    withheld: '这条回复未能以卡片显示；其中含有受限数据，不能改用可转发的文本发送。请再问一次。',
  },
};
