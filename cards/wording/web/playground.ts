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
    chats: 'Chats',
    noChats: 'None yet.',
    deleteChat: 'Delete',
    confirmDelete: 'Delete this chat and its files? Its schedules go on.',
    fileExpired: 'Expired',
    tooManyFiles: 'Your chats hold too many files. Delete a chat that has some, and send again.',
    signOut: 'Sign out',
    ownGrants: 'You will see only the data that you may see in the chat.',
    noAgent: 'You are signed in. To see an answer in full, open the link on its card.',
    role: 'Chat as',
    agent: 'Agent',
    unread: 'New messages',
    otherLanguage: '中文',
    offline: 'Reconnecting…',
    failed: 'That did not go through. Please try again.',
    signIn:
      'To sign in, send “sign in” to the bot in Feishu or Slack. If you run this server, open the link that “tabletalk serve” printed.',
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
    chats: '历史对话',
    noChats: '还没有对话。',
    deleteChat: '删除',
    confirmDelete: '删除这个对话和其中的文件？其中的订阅会继续发送。',
    fileExpired: '已过期',
    tooManyFiles: '对话里的文件太多了。请先删除一个带文件的对话，再重新发送。',
    signOut: '退出',
    ownGrants: '你能看到的数据和在聊天里一样。',
    noAgent: '已登录。要查看完整结果，请打开卡片上的链接。',
    role: '当前身份',
    agent: '智能体',
    unread: '有新消息',
    otherLanguage: 'English',
    offline: '正在重新连接…',
    failed: '没有发送成功，请重试。',
    signIn: '请在飞书或 Slack 里给机器人发送“登录”。如果你是部署者，请打开“tabletalk serve”启动时显示的链接。',
  },
} satisfies Record<Language, Record<string, string | ((limits: PlaygroundAttachmentLimits) => string)>>;
