import { createMessageTranslator } from './message-translator.js';

/** The causes that ordinary use meets, keyed by the `Problem`'s own message. */
export const chineseCauses: Readonly<Record<string, string>> = {
  // Approvals
  'The request was rejected by {}.': '$1 拒绝了这项申请。',
  'The request was withdrawn by {}.': '$1 撤回了这项申请。',
  'Nobody decided on the request within 24 hours.': '这项申请在 24 小时内无人审批。',
  'That approval has been used or has run out.': '这次批准已经用过，或者已经失效。',
  'That request is no longer stored.': '这项申请已不再保留。',
  'Say what should change.': '请写明需要怎样修改。',
  // Access and limits
  'You have no access to the table "{}".': '没有权限的表：$1',
  'You have no access to the column "{}".': '没有权限的字段：$1',
  'The question needs tables or columns that your access does not cover.': '',
  'Your access covers only defined metrics and verified examples.': '',
  'You can read "{}" only through defined metrics and verified examples.': '涉及的表：$1',
  'The column "{}" is masked for you: {}': '“$1”只能原样列出，不能用来筛选、关联、分组、排序或计算。',
  'Only summaries of at least {} rows can be shown: {}': '每个分组至少需要 $1 条记录。',
  'That answer came from a group that you are no longer in. Say "start over" to ask afresh.':
    '那个回答来自你已经退出的群，请说“重新开始”后再提问。',
  'You can ask {} questions a minute.': '每人每分钟最多提问 $1 次。',
  'A question may be {} characters long.': '一条消息最多 $1 个字符。',
  'That answer is no longer stored.': '那个回答已不再保留。',
  'This chat has been bound to another agent since.': '这个会话已经改绑到其他智能体。',
  'There is no agent "{}".': '没有名为“$1”的智能体。',
  'The query was stopped after {} s.': '查询的时限是 $1 秒。',
  'No answer within {} s.': '每个问题的时限是 $1 秒。',
  'The model was silent for {} s.': '已等待 $1 秒。',
  'The model server could not be reached.': '',
  'The model server cut the prompt short: it read {} tokens of at least {}.':
    '提示词至少有 $2 个 token，模型只读了 $1 个。',
  // Schedules, alerts and preferences
  'Ask a question first, or name it: "every Monday at 9, send revenue last week".':
    '请先问一个问题，或者直接说明要发什么，比如“每周一早上9点发送上周的销售额”。',
  'An analysis cannot be scheduled, only a single question.': '分析不能定时推送，只有单个问题可以。',
  '"{}" is not a time of day.': '“$1”不是有效的时间。',
  'Pick a day from 1 to 28, or the last day, so that no month is skipped.':
    '请选 1 到 28 号，或者每月最后一天，这样每个月都不会漏掉。',
  'You can have {} schedules and alerts; cancel one first.': '每人最多 $1 项订阅和提醒，请先说“我的订阅”取消一项。',
  'A schedule can move one period, and this question has several.': '这个问题包含多个时间范围，无法定时推送。',
  'This query does not name its period by plain dates, so it cannot be moved to a new one.':
    '这条查询的时间范围无法自动顺延，所以不能定时推送。',
  'An alert watches the value of one metric, such as daily revenue.': '提醒只能监控一个指标的数值，比如每日销售额。',
  'An alert watches a defined metric.': '提醒只能监控已定义的指标。',
  'An uploaded file does not change, so there is nothing to repeat.': '上传的文件不会更新，所以不需要定时推送或提醒。',
  'A schedule was cancelled, because this chat is no longer bound to its agent.':
    '这个会话不再绑定原来的智能体，有一项订阅已被取消。',
  'A schedule did not run, because its agent is no longer configured.':
    '配置里已没有原来的智能体，有一项订阅这次没有运行。',
  'With no model, I can only remember which metric a word means: "remember that by revenue I mean net revenue".':
    '还没有配置大模型，我只能记住某个词指哪个指标，比如“记住我说的销售额是指净收入”。',
  'I remember {} things for each person; say "forget everything" to begin again.':
    '每人最多记住 $1 条，说“全部忘掉”可以清空。',
  // Analyses
  '{} has data for {} finished month{}, and at least {} are needed.{}': '只有 $2 个完整的月有数据，至少需要 $4 个。',
  '{} has data for {} finished week{}, and at least {} are needed.{}': '只有 $2 个完整的周有数据，至少需要 $4 个。',
  '{} has data for {} finished day{}, and at least {} are needed.{}': '只有 $2 天有完整的数据，至少需要 $4 天。',
  'That period is over, so there is nothing to forecast.': '这段时间已经结束，不需要预测。',
  'That period has not begun.': '这段时间还没有开始。',
  'There is no {} for that period.': '这段时间没有数据。',
  // Files
  'The file of this thread has expired. Send it again, or say "start over".':
    '这个话题里的文件已经过期，请重新发送，或者说“重新开始”回到数据库。',
  'The file could not be downloaded. Please send it again.': '文件下载失败，请重新发送。',
  'I can read CSV, TSV, XLSX and Parquet files.': '我可以读取 CSV、TSV、XLSX 和 Parquet 文件。',
  'The file is larger than {} bytes.': '文件超过了 $1 字节。',
  '{}: It is larger than {} MB. {}': '$1 超过了 $2 MB，请只发送一部分，或者导入数据库。',
  '{}: The file is empty.': '$1 是空文件。',
  '{}: It has no rows of data.': '$1 里没有数据行。',
  '{}: No visible sheet has rows of data.': '$1 的可见工作表里都没有数据。',
  '{}: {} workbooks cannot be read. Save it as XLSX or CSV.': '无法读取 $2 格式，请把 $1 另存为 XLSX 或 CSV。',
  '{}: It has a password, or is an old .xls workbook. Save it as XLSX with no password.':
    '$1 设有密码，或者是旧的 .xls 格式，请另存为不带密码的 XLSX。',
  '{}: It is damaged, {}': '$1 已损坏，或者内容与扩展名不符，请重新导出。',
  '{}: Line {} has {} fields, not {}. Put values that hold a separator in quotes.':
    '$1 的第 $2 行有 $3 列，应为 $4 列。请给含有分隔符的内容加上引号。',
  '{}: Line {}, column "{}": {} could have the day or the month first. {}':
    '$1 第 $2 行“$3”列的 $4 分不清是日在前还是月在前，请把年份写在最前面，如 2024-01-31。',
};

/** Empty when the problem's text says it all; undefined when the cause has no Chinese wording. */
export const chineseCause = createMessageTranslator(chineseCauses);
