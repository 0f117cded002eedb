import type { Language } from '../../../src/text/language.js';

interface PlaygroundAttachmentLimits {
  readonly megabytes: number;
  readonly files: number;
}

export const playgroundWords = {
  en: {
    title: 'Playground',
    welcome: 'What would you like to know?',
    hint: 'Ask about your data as you would in Feishu or Slack.',
    placeholder: 'Ask a question…',
    send: 'Send',
    attach: 'Attach a CSV, TSV, XLSX, XLS or Parquet file',
    drop: 'Drop a CSV, TSV, XLSX, XLS or Parquet file to ask about it',
    remove: 'Remove',
    tooLarge: ({ files, megabytes }: PlaygroundAttachmentLimits): string =>
      `That was not attached: a message here takes up to ${megabytes} MB, in at most ${files} files.`,
    notATable: 'Only CSV, TSV, XLSX, XLS and Parquet files can be read. Remove the others and send again.',
    newChat: 'New chat',
    role: 'Chat as',
    agent: 'Agent',
    unread: 'New messages',
    otherLanguage: '中文',
    offline: 'Reconnecting…',
    failed: 'That did not go through. Please try again.',
    signIn: 'To sign in, open the link that “tabletalk serve” printed when it started.',
  },
  'zh-CN': {
    title: '体验台',
    welcome: '想了解什么？',
    hint: '像在飞书或 Slack 里一样，直接提问就行。',
    placeholder: '输入问题…',
    send: '发送',
    attach: '添加 CSV、TSV、XLSX、XLS 或 Parquet 文件',
    drop: '松开即可添加 CSV、TSV、XLSX、XLS 或 Parquet 文件',
    remove: '移除',
    tooLarge: ({ files, megabytes }: PlaygroundAttachmentLimits): string =>
      `没能添加：每条消息最多带 ${files} 个文件，合计不超过 ${megabytes} MB。`,
    notATable: '只能读取 CSV、TSV、XLSX、XLS 和 Parquet 文件，请移除其他文件后再发送。',
    newChat: '新对话',
    role: '当前身份',
    agent: '智能体',
    unread: '有新消息',
    otherLanguage: 'English',
    offline: '正在重新连接…',
    failed: '没有发送成功，请重试。',
    signIn: '请打开“tabletalk serve”启动时显示的链接来登录。',
  },
} satisfies Record<Language, Record<string, string | ((limits: PlaygroundAttachmentLimits) => string)>>;
