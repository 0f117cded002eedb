import type { analysisProblems } from '../../../src/base/problems/analysis.js';
import { type ChineseWording, suggest } from './chinese-wording.js';

const grainUnits = { day: '天', week: '周', month: '个月', quarter: '个季度', year: '年' };

export const analysisChinese: ChineseWording<typeof analysisProblems> = {
  source_not_available: () => '它需要的数据来源，你在这里无法使用。',
  step_too_many_rows: ({ max }) => `这一步的结果超过了 ${max} 行，需要先汇总。`,
  step_column_unknown: ({ name, suggestion }) => `前面的步骤里没有字段“${name}”。${suggest(suggestion)}`,
  step_gave_no_values: ({ name }) => `前面的步骤没有得到“${name}”的值。`,
  step_gave_too_many_values: ({ max, name }) => `前面的步骤得到的“${name}”超过了 ${max} 个。`,
  analysis_too_many_rows: () => '这项分析需要的行数超过了单次查询的上限。',
  no_data_for_period: ({ metric }) => `这段时间没有 ${metric} 的数据。`,
  no_data_for_previous_period: ({ metric }) => `上一期没有 ${metric} 的数据。`,
  no_data_for_group: ({ metric, position }) => `第${position === 'first' ? '一' : '二'}组没有 ${metric} 的数据。`,
  forecast_too_far: ({ count, grain, metric, last, max }) =>
    `${metric} 有 ${count} ${grainUnits[grain]}的数据（最后一期从 ${last} 开始），最多只能再预测 ${max} ${grainUnits[grain]}。`,
  history_too_short: ({ count, grain, needed, lastDay, sparse }) =>
    `只有 ${count} ${grainUnits[grain]}有完整的数据，至少需要 ${needed} ${grainUnits[grain]}。${lastDay ? `数据截止到 ${lastDay}。` : ''}${sparse ? '请换用更大的时间粒度。' : ''}`,
  analysis_filters_metric: () => '分析可以按维度筛选，但不能按指标的数值筛选。',
  metric_not_numeric: ({ metric }) => `${metric} 不是数值，无法分析。`,
  metric_not_decomposable: ({ metric }) => `${metric} 不是求和、计数或它们的比值，无法拆分贡献。`,
  group_is_metric: () => '对比的分组必须是维度的取值，不能是指标。',
  change_needs_start: () => '分析变化需要一段有起点的时间。',
  period_not_begun: () => '这段时间还没有开始。',
  groups_identical: () => '对比需要两个不同的分组。',
  period_has_no_finished_bucket: ({ grain }) => `这段时间里还没有完整的一${grainUnits[grain]}。`,
  anomaly_period_too_long: ({ max, grain }) =>
    `最多只能检查 ${max} ${grainUnits[grain]}，请缩短时间范围或换用更大的时间粒度。`,
  forecast_needs_end: () => '预测需要一段有终点的时间。',
  forecast_period_over: () => '这段时间已经结束，不需要预测。',
  forecast_period_too_old: () => '这段时间开始得太早，无法按这个粒度预测。',
  sandbox_missing: () => '没有可以运行 Python 的沙箱。',
  sandbox_did_not_start: () => '沙箱没能启动。',
  figure_too_detailed: () => '图里的内容太多。',
  figure_invalid: ({ pixels }) => `图片必须是不超过 ${pixels} 像素的 PNG。`,
  python_exception: ({ traceback }) => `错误信息：${traceback}`,
  python_ended_early: ({ megabytes }) => `Python 没有给出结果就退出了，可能是达到了 ${megabytes} MB 的内存上限。`,
  python_output_too_large: ({ megabytes }) => `代码的输出超过了 ${megabytes} MB，已经终止。`,
  python_timed_out: ({ seconds }) => `代码运行超过了 ${seconds} 秒，已经终止。`,
  python_code_too_long: ({ max }) => `代码超过了 ${max} 个字符。`,
  python_input_cut_off: ({ step }) => `步骤 ${step} 的结果被截断了，需要先汇总。`,
  python_inputs_too_large: ({ megabytes }) => `输入的数据超过了 ${megabytes} MB，需要先汇总。`,
  chart_not_drawable: () => '有一张图表没能画出来。',
};
