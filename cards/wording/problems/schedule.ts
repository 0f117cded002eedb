import type { scheduleProblems } from '../../../src/base/problems/schedule.js';
import type { ChineseWording } from './chinese-wording.js';

export const scheduleChinese: ChineseWording<typeof scheduleProblems> = {
  schedule_on_file: () => '上传的文件不会更新，所以不需要定时推送或提醒。',
  watch_needs_one_metric: () => '一次可以按天监控一个指标，可带筛选，不带时间和分组，例如“盯着华东的销售额”。',
  alert_needs_metric: () => '提醒只能监控已定义的指标。',
  schedule_on_analysis: () => '分析不能定时推送，只有单个问题可以。',
  schedule_needs_question: () => '请先问一个问题，或者直接说明要发什么，比如“每周一早上9点发送上周的销售额”。',
  schedule_has_several_periods: () => '这个问题包含多个时间范围，无法定时推送。',
  too_many_schedules: ({ max }) => `每人最多 ${max} 项订阅和提醒，请先说“我的订阅”取消一项。`,
  alert_awaits_data: ({ days }) => `有一项提醒已有 ${days} 天没有检查，因为无法确认数据已入库。`,
  schedule_agent_gone: () => '配置里已没有原来的智能体，有一项订阅这次没有运行。',
  schedule_chat_unbound: () => '这个会话不再绑定原来的智能体，有一项订阅已被取消。',
  alert_needs_one_value: () => '提醒只能监控一个指标的数值，比如每日销售额。',
  schedule_period_unknown: ({ phrase }) => `现在不知道“${phrase}”的日期，请管理员在公司的时间段里补上。`,
  schedule_period_fixed: () => '这条查询的时间范围无法自动顺延，所以不能定时推送。',
  recurrence_unclear: ({ text }) =>
    `还没有订阅，因为无法按“${text}”安排。要在什么时候发送？请说明日期、时间和问题，比如“每周一到周五早上9点发送昨天的销售额”。`,
  alert_needs_period: () =>
    '还没有设置提醒。要按多长时间来看？请加上“每日”“每周”“每月”“本月”或“有史以来”再说一次，比如“如果每日销售额低于5万就提醒我”。',
  time_of_day_invalid: ({ text }) => `“${text}”不是有效的时间。`,
  day_of_month_invalid: () => '请选 1 到 28 号，或者每月最后一天，这样每个月都不会漏掉。',
};
