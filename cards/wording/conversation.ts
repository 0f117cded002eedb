import type { ProgressStageName } from '../../src/agent/outcome.js';
import type { NoticeTopic } from '../../src/conversation/reply.js';
import type { Language } from '../../src/text/language.js';

interface ConversationWords {
  readonly stages: Record<ProgressStageName, string>;
  readonly notices: Record<NoticeTopic, (subject: string | undefined) => string>;
  readonly smallTalk: Record<'greeting' | 'thanks', string>;
  readonly help: string;
  readonly suggestionsIntro: string;
  /** Sent after the asker's name when the progress card has been updated with the reply. */
  readonly replied: string;
  readonly commands: string;
  readonly needsModel: string;
  readonly signIn: Record<'text' | 'console' | 'web', string>;
  readonly schedules: Record<
    'some' | 'none' | 'set' | 'alertSet' | 'alreadyPast' | 'sent' | 'undelivered' | 'alert',
    string
  >;
  handOff(asker: string): string;
  readonly labels: Record<
    'id' | 'name' | 'email' | 'memberOf' | 'groups' | 'role' | 'agent' | 'datasource' | 'binding' | 'model',
    string
  >;
  readonly userTypes: Record<'admin' | 'member' | 'outsider', string>;
  readonly bindings: Record<'bound' | 'default', string>;
  readonly models: Record<'on' | 'off', string>;
  tables(names: readonly string[]): string;
  whichMeaning(words: string): string;
  readonly whichPeriod: string;
  contactHint(contacts: readonly string[]): string;
  traceIdNote(id: string): string;
  dataSource(names: string): string;
  notFromFiles(names: string): string;
}

export const conversationWords: Record<Language, ConversationWords> = {
  en: {
    stages: {
      queued: 'I am busy just now. Your question is queued and will be answered here.',
      reading: 'Reading the file…',
      thinking: 'Working out the query…',
      looking: 'Looking at the data first…',
      repairing: 'Correcting the query…',
      querying: 'Fetching the data…',
      writing: 'Writing it up…',
    },
    notices: {
      sent_privately: () => 'I have replied to you privately, because not everyone here may see this.',
      unreachable_privately: () =>
        'Not everyone here may see the reply, and I could not message you. Open a direct chat with me and ask there.',
      started_over: () => 'Starting over. What would you like to know?',
      pick_agent: () => 'Which agent should answer in this chat? For several, say “bind” and their names, with commas.',
      pick_source: () => 'Which data should I answer that from?',
      bound: (agent) => `This chat is now bound to “${agent}”. Mention me with a question, or say “help”.`,
      unbound: (agent) =>
        `This chat is no longer bound. ${agent ? `The bot’s own agent, “${agent}”, answers here.` : 'No data is served here.'}`,
      welcome: (agent) =>
        `Hello! I answer data questions here from “${agent}”. Mention me with one, or say “help” for examples.`,
      welcome_direct: (agent) =>
        `Hello! Ask me about the data in “${agent}”, in your own words. “help” gives examples.`,
      quota_exhausted: (bot) =>
        `The bot “${bot}” cannot reply: the company’s apps have used up this month’s Feishu API calls. It works again on the 1st, or once the Feishu plan is upgraded.`,
      welcome_unbound: () => 'Hello! Before I can answer data questions here, an admin must mention me and say “bind”.',
      remembered: (text) => `I will remember that, for your questions only: “${text}”. Say “forget that” to undo it.`,
      forgotten: (text) => (text ? `Forgotten: “${text}”.` : 'There was nothing to forget.'),
      recalled: (text) =>
        text
          ? `I remember: “${text}”. Say “forget that” to drop the last, or “forget everything”.`
          : 'You have not asked me to remember anything.',
      nothing_running: () => 'Nothing of yours is running here now. To cancel a schedule or an alert, say “schedules”.',
      undelivered: (schedule) =>
        `I could not deliver this to its chat: ${schedule}\nCheck that I am still in that chat and may post there. I will try again at the next run.`,
      unscheduled: (what) => `Cancelled${what ? `: ${what}` : ''}. It will not run again.`,
      what_was_wrong: () => 'Sorry about that. What was wrong?',
      reported: () => 'Thank you. It is in the review queue, and you will be told when it is fixed.',
      corrected: (question) => `An answer that you were given has been corrected: “${question}”`,
      handed_off: () => 'I have passed this to the admins.',
      retrying: () => 'Trying again. The answer goes to the person who asked.',
      no_approver: () => 'I could not find any approver to send this to. Please tell an admin.',
    },
    smallTalk: { greeting: 'Hello! Ask me about your data, or say “help” for examples.', thanks: 'Any time.' },
    help: 'Ask me about your data in plain words, and follow up with “by month” or “as a bar chart”.',
    replied: 'My reply is ready, in the card above.',
    suggestionsIntro: 'You could ask:',
    commands:
      'Also: “every Monday at 9”, “tell me if … falls below …”, schedules, “remember that …”, start over, stop, status, whoami, sign in. For admins: bind, unbind, console.',
    schedules: {
      undelivered: 'its last message was not delivered',
      some: 'Your schedules and alerts',
      none: 'You have no schedules or alerts here.',
      set: 'Scheduled',
      alertSet: 'Alert set',
      alreadyPast: 'It is past that already, so the next alert comes once it has recovered and crossed again',
      sent: 'Sent on schedule',
      alert: 'Alert',
    },
    handOff: (asker) => `${asker} is stuck after three failed questions`,
    signIn: {
      text: 'This link works once, within 10 minutes. It signs in as you, so do not pass it on.',
      console: 'Sign in to the console',
      web: 'Sign in on the web',
    },
    needsModel: 'That question needs a language model, and none is set up.',
    labels: {
      id: 'Id',
      name: 'Name',
      email: 'Email',
      memberOf: 'Member of',
      groups: 'Groups',
      role: 'Role',
      agent: 'Agent',
      datasource: 'Datasource',
      binding: 'Binding',
      model: 'Language model',
    },
    userTypes: { admin: 'Admin', member: 'Member', outsider: 'Guest or outsider' },
    bindings: { bound: 'Bound by an admin', default: 'The bot’s own agent' },
    models: { on: 'Set up', off: 'None: defined metrics only' },
    tables: (names) => `I can look at: ${names.join(', ')}.`,
    whichMeaning: (words) => `Which do you mean by “${words}”?`,
    whichPeriod: 'Which period should I look at? Choose one, or type your own.',
    contactHint: (contacts) => `For help with this, ask ${contacts.join(' or ') || 'an admin'}.`,
    dataSource: (names) => `Data source: ${names}`,
    notFromFiles: (names) => `${names} could not be read, so this is not from it`,
    traceIdNote: (id) => `Trace id: ${id}`,
  },
  'zh-CN': {
    stages: {
      queued: '现在提问的人比较多，你的问题已经排队，稍后在这里回答。',
      reading: '正在读取文件…',
      thinking: '正在理解问题…',
      looking: '正在查看数据…',
      repairing: '正在修正查询…',
      querying: '正在查询数据…',
      writing: '正在撰写解读…',
    },
    notices: {
      sent_privately: () => '这里不是所有人都有权限查看，我已经私信回复你了。',
      unreachable_privately: () => '这里不是所有人都有权限查看，而我没能私信你。请打开和我的单聊再问一次。',
      started_over: () => '好的，重新开始。你想了解什么？',
      pick_agent: () => '这个会话由哪个智能体来回答？要绑定多个，请说“绑定”加上它们的名字，用逗号隔开。',
      pick_source: () => '这个问题要用哪份数据来回答？',
      bound: (agent) => `已绑定到“${agent}”。@我 提问即可，说“帮助”可以看示例。`,
      unbound: (agent) => `已解除绑定。${agent ? `这里将由机器人的默认智能体“${agent}”回答。` : '这里不再提供数据。'}`,
      welcome: (agent) => `大家好！我可以用“${agent}”的数据回答问题。@我 提问即可，说“帮助”可以看示例。`,
      welcome_direct: (agent) => `你好！关于“${agent}”的数据，直接问我就行。点“帮助”可以看示例。`,
      quota_exhausted: (bot) =>
        `机器人“${bot}”无法回复：企业自建应用本月的飞书 API 调用量已用完。下月 1 日或升级飞书版本后恢复。`,
      welcome_unbound: () => '大家好！需要管理员先 @我 说“绑定”，我才能在这里回答数据问题。',
      remembered: (text) => `记住了，只对你的提问生效：“${text}”。说“忘掉这个”可以撤销。`,
      forgotten: (text) => (text ? `已经忘掉：“${text}”。` : '没有需要忘掉的内容。'),
      recalled: (text) =>
        text ? `我记得：“${text}”。说“忘掉这个”可以删掉最后一条，说“全部忘掉”可以清空。` : '你还没有让我记住什么。',
      nothing_running: () => '你在这里没有正在处理的问题。要取消订阅或提醒，请说“我的订阅”。',
      undelivered: (schedule) =>
        `这条订阅没能发到它的会话：${schedule}\n请确认我还在那个会话里，并且可以发言。下次运行时我会再试。`,
      unscheduled: (what) => `已取消${what ? `“${what}”` : ''}，不会再运行。`,
      what_was_wrong: () => '抱歉，是哪里不对？',
      reported: () => '谢谢，已经提交审核，修正后会通知你。',
      corrected: (question) => `你之前得到的一个回答已被修正：“${question}”`,
      handed_off: () => '已经转交给管理员。',
      retrying: () => '正在重试，结果会发给提问人。',
      no_approver: () => '没有找到可以接收这项申请的审批人，请联系管理员。',
    },
    smallTalk: { greeting: '你好！可以直接问我数据问题，说“帮助”可以看示例。', thanks: '不客气。' },
    help: '直接用一句话问我数据问题，还可以追问“按月看”“换成柱状图”。',
    replied: '已回复，请看上面的卡片。',
    suggestionsIntro: '可以这样问：',
    commands:
      '还可以说：“每周一早上9点发给我”“如果……低于……就提醒我”、我的订阅、“记住……”、重新开始、停止、状态、我是谁、登录。管理员：绑定、解绑、控制台。',
    schedules: {
      undelivered: '上一次未能送达',
      some: '你的订阅和提醒',
      none: '你在这里还没有订阅或提醒。',
      set: '已订阅',
      alertSet: '触发时会提醒你',
      alreadyPast: '目前已经达到提醒条件，恢复后再次触发时才会提醒',
      sent: '定时推送',
      alert: '提醒',
    },
    handOff: (asker) => `${asker} 连续三次提问都失败了`,
    signIn: {
      text: '链接 10 分钟内有效，只能使用一次。打开它的人会以你的身份登录，请不要转发。',
      console: '登录管理后台',
      web: '登录网页版',
    },
    needsModel: '这个问题需要大模型，但目前还没有配置。',
    labels: {
      id: 'ID',
      name: '姓名',
      email: '邮箱',
      memberOf: '所属',
      groups: '权限组',
      role: '身份',
      agent: '智能体',
      datasource: '数据源',
      binding: '绑定',
      model: '大模型',
    },
    userTypes: { admin: '管理员', member: '成员', outsider: '访客或外部人员' },
    bindings: { bound: '由管理员绑定', default: '机器人的默认智能体' },
    models: { on: '已配置', off: '未配置，只能回答已定义的指标' },
    tables: (names) => `我可以查询：${names.join('、')}。`,
    whichMeaning: (words) => `“${words}”指的是哪一个？`,
    whichPeriod: '要看哪段时间？可以选一个，也可以直接输入。',
    contactHint: (contacts) => `如有需要，请联系${contacts.length > 0 ? ` ${contacts.join('、')}` : '管理员'}。`,
    dataSource: (names) => `数据来源：${names}`,
    notFromFiles: (names) => `${names} 未能读取，这里没有用到它`,
    traceIdNote: (id) => `追踪 ID：${id}`,
  },
};
