import type { ProblemCategory } from '../../../src/base/problems/category.js';
import type { Language } from '../../../src/text/language.js';

/** What happened and what to do about it. The cause follows on the card. */
const categoryTexts: Record<ProblemCategory, readonly [en: string, zh: string]> = {
  sql_invalid: [
    'I could not get a valid query for this. Try asking it another way.',
    '没能得到有效的查询，请换个问法试试。',
  ],
  sql_not_allowed: [
    'I only read data, and this query is not one that I may run.',
    '我只能读取数据，这条查询不允许执行。',
  ],
  sql_too_large: ['The query is too large. Try asking for less at once.', '查询太复杂，请把问题拆小一些。'],
  unknown_table: ['The query needs a table that does not exist.', '查询用到了不存在的表。'],
  forbidden: ['You do not have access to the data that this needs.', '你没有权限查看这个问题需要的数据。'],
  masked_column: ['This needs a column that is masked for you.', '这个问题需要用到对你脱敏的字段。'],
  group_too_small: [
    'Only counts, sums and averages over enough rows can be shown for this data.',
    '这份数据只能展示记录数足够的计数、合计和平均值。',
  ],
  query_failed: ['The database could not run the query.', '数据库没能执行这条查询。'],
  query_timeout: [
    'The query took too long and was stopped. Try a shorter period or a filter.',
    '查询超时，已经终止。请缩短时间范围或加上筛选条件。',
  ],
  result_too_large: ['The result is too large. Try asking for fewer columns or rows.', '结果太大，请减少字段或行数。'],
  database_unreachable: ['The database cannot be reached just now.', '暂时连不上数据库。'],
  database_login: [
    'The database refused my login. An admin needs to check the datasource.',
    '数据库拒绝登录，请管理员检查数据源配置。',
  ],
  database_missing: [
    'The database does not exist. An admin needs to check the datasource.',
    '数据库不存在，请管理员检查数据源配置。',
  ],
  database_denied: ['My database account is not allowed to read this.', '数据库账号没有读取这些数据的权限。'],
  bad_file: ['I could not read that file.', '没能读取这个文件。'],
  parent_unread: [
    'I could not read the message you replied to, which may hold a file. If your question is about one, try again or send me the file directly.',
    '没能读取你回复的那条消息，里面可能有文件。如果问的是文件里的数据，请重试，或者把文件私聊发给我。',
  ],
  parent_hidden: [
    'I am not allowed to read the message you replied to, which may hold a file. If your question is about one, send me the file directly. An admin can let me read such messages by giving the app the scope im:message.group_msg.',
    '我没有权限读取你回复的那条消息，里面可能有文件。如果问的是文件里的数据，请把文件私聊发给我。管理员为应用开通 im:message.group_msg 权限后，我就能直接读取。',
  ],
  metric_invalid: ['These metrics cannot be computed that way.', '这些指标无法按这种方式计算。'],
  python_failed: ['The Python code for this analysis failed.', '这项分析的 Python 代码运行失败。'],
  python_unavailable: [
    'Python cannot run just now. An admin needs to check the sandbox.',
    '暂时无法运行 Python，请管理员检查沙箱。',
  ],
  too_little_history: ['There is too little history to do this reliably.', '历史数据太少，无法给出可靠的结果。'],
  model_unreachable: ['The language model cannot be reached just now.', '暂时连不上大模型。'],
  model_busy: ['The language model is busy. Try again in a minute.', '大模型繁忙，请稍后再试。'],
  model_rejected: [
    'The language model refused the request. An admin needs to check its settings.',
    '大模型拒绝了请求，请管理员检查模型配置。',
  ],
  model_timeout: ['The language model took too long to answer.', '大模型响应超时。'],
  model_context: [
    'The language model could not read all that this question needs. An admin needs to raise its context length (for Ollama, OLLAMA_CONTEXT_LENGTH).',
    '大模型没能读完这个问题所需的全部内容，请管理员调大模型的上下文长度（Ollama 为 OLLAMA_CONTEXT_LENGTH）。',
  ],
  model_cut_off: ['The language model’s reply was cut off, so I did not use it.', '大模型的回复被截断了，我没有采用。'],
  model_unusable: [
    'I could not turn this into a query. Try asking it another way.',
    '没能把这个问题转成查询，请换个问法试试。',
  ],
  cannot_answer: ['The data I have cannot answer this.', '现有数据回答不了这个问题。'],
  budget_spent: [
    'I could not settle this within my limit of tries. Try a more specific question.',
    '尝试多次仍未解决，请把问题说得更具体一些。',
  ],
  deadline: ['This was taking too long, so I stopped.', '耗时太长，已经停止。'],
  stopped: ['Stopped.', '已停止。'],
  question_too_long: ['That message is too long for me.', '消息太长了，请精简后再问。'],
  bad_request: ['I could not act on that.', '无法处理这个请求。'],
  expired: ['That has expired. Please ask again.', '已经过期，请重新提问。'],
  internal: ['Sorry, something went wrong on my side.', '抱歉，我这边出了点问题。'],
  outsider: [
    'I can only share data with members of this organisation. If you are one, ask an admin to let the app see you.',
    '我只能向本组织的成员提供数据。如果你是本组织成员，请让管理员把你加入应用的通讯录权限范围。',
  ],
  unidentified: [
    'I could not look you up just now, so I cannot share any data. Try again in a minute.',
    '暂时查不到你的身份信息，无法提供数据，请稍后再试。',
  ],
  unbound: [
    'This chat has no data yet. An admin can connect it by saying “bind”.',
    '这个会话还没有绑定数据，管理员对我说“绑定”即可。',
  ],
  no_grant: ['You have not been given access to this data.', '你还没有这份数据的访问权限。'],
  metrics_only: [
    'Your access covers only defined metrics and verified questions.',
    '你的权限只包括已定义的指标和已验证的问题。',
  ],
  blocked_topic: ['I am not allowed to answer questions on that topic.', '这个话题不在我可以回答的范围内。'],
  rate_limited: [
    'You are asking faster than I am allowed to answer. Wait a minute and ask again.',
    '提问太频繁了，请一分钟后再试。',
  ],
  overloaded: [
    'I have too many questions waiting to take another. Please ask again later.',
    '排队的问题太多，暂时无法受理，请稍后再问。',
  ],
  token_budget: [
    'The daily budget for the language model is used up. Questions about defined metrics still work.',
    '大模型的每日额度已用完，已定义指标的问题仍然可以回答。',
  ],
  not_admin: ['Only an admin can do that.', '只有管理员可以这样操作。'],
  not_approver: ['This request is for someone else to decide.', '这项申请需要由其他人决定。'],
  rejected: ['The request was not approved, so nothing was run.', '申请未获批准，查询没有执行。'],
};

/** For these the text above is enough, and the cause would only repeat it. */
const selfExplanatoryCategories: readonly ProblemCategory[] = [
  'stopped',
  'internal',
  'outsider',
  'unidentified',
  'unbound',
  'no_grant',
  'blocked_topic',
  'not_admin',
  'not_approver',
  'model_cut_off',
  'parent_unread',
  'parent_hidden',
  'overloaded',
];

export function categoryText(category: ProblemCategory, language: Language): string {
  return categoryTexts[category][language === 'en' ? 0 : 1];
}

export function shouldShowCause(category: ProblemCategory): boolean {
  return !selfExplanatoryCategories.includes(category);
}
