import type { sequenceProblems } from '../../../src/base/problems/sequence.js';
import { type ChineseWording, suggest } from './chinese-wording.js';

export const sequenceChinese: ChineseWording<typeof sequenceProblems> = {
  sequence_unknown: ({ kind, name, suggestion }) =>
    `没有名为“${name}”的${kind === 'funnel' ? '漏斗' : '留存'}。${suggest(suggestion)}`,
  sequence_dimension_unrelated: ({ name, dimension }) =>
    `${name} 不能按 ${dimension} 分组或筛选：第一步的数据里没有这项信息。`,
  funnel_dimension_late: ({ dimension, step }) =>
    `到“${step}”这一步才有 ${dimension}，所以漏斗必须包含这一步，且不能同时在另一个靠后的步骤拆分。`,
  sequence_rows_too_coarse: ({ name, grain }) => `${name} 的每行数据代表更长的时间段，不能按 ${grain} 统计。`,
  sequence_needs_rows: () => '漏斗和留存需要逐人追踪，而这个智能体只能读取较大分组的汇总。',
  funnel_step_unknown: ({ name, steps }) => `漏斗里没有“${name}”这一步。它的步骤是：${steps}。`,
  funnel_steps_reversed: ({ steps }) => `转化只能从前面的步骤到后面的步骤。顺序是：${steps}。`,
  step_needs_who: () => '请用 who 指明表示“是谁”的列。',
  step_needs_time: ({ table }) => `这一步需要时间列。请在这里或 ${table} 表上设置 time。`,
};
