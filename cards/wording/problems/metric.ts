import type { metricProblems } from '../../../src/base/problems/metric.js';
import { pickLabel } from '../../../src/text/language.js';
import { spanNames } from '../queries/span-names.js';
import { type ChineseWording, suggest } from './chinese-wording.js';

export const metricChinese: ChineseWording<typeof metricProblems> = {
  period_has_no_complete_day: ({ through }) => `这段时间还没有完整一天的数据，完整的数据截至 ${through}。`,
  period_has_no_previous: () => '这段时间没有起点，所以没有可比较的上一期。',
  period_has_no_last_year: ({ name }) => `不知道上一年${name}的日期。请说明要对比的日期，或请管理员补上。`,
  period_holds_year_start: () => '和年初对比时，请指定年内靠后的一段时间，比如本月。',
  time_values_invalid: ({ table, column, storage }) => `${table}.${column} 里有不是按 ${storage} 存放的时间值。`,
  list_field_unknown: ({ table, name }) => `${table} 的记录没有名为“${name}”的列或维度。`,
  list_field_fans_out: ({ table, name }) => `${table} 的一条记录可能对应多个${name}，因此明细不能显示它或按它排序。`,
  list_needs_time_column: ({ table }) => `${table} 没有时间列，无法按时间段列出记录。`,
  list_metric_unsuitable: ({ metric, table }) => `${metric} 统计的不是 ${table} 的普通记录。`,
  lookup_needs_name: () => '查看某一项的指标时，需要且只能有一个维度筛选条件。',
  time_needs_grain: () => '按时间分组需要指定粒度，比如按月。',
  not_grouped_by: ({ dimension }) => `这条查询没有按 ${dimension} 分组。`,
  limit_within_metric: ({ metric }) => `只能在分组内取前几名，而 ${metric} 是指标。`,
  limit_per_needs_limit: () => '在每组内排名时，需要指定取前几名。',
  limit_per_needs_grouping: () => '在每组内取前几名，还需要另一个用来排名的分组。',
  dimension_unrelated: ({ metric, purpose, dimension }) =>
    `${metric} 不能按 ${dimension} ${purpose === 'grouped' ? '分组' : '筛选'}：两者没有关联。`,
  dimension_ambiguous: ({ metric, purpose, dimension, keys }) =>
    `${metric} 不能按 ${dimension} ${purpose === 'grouped' ? '分组' : '筛选'}：两者有不止一种关联（${keys}），语义模型没有指明用哪一种。`,
  dimension_fans_out: ({ metric, dimension, table }) =>
    `${metric} 不能按 ${dimension} 分组：${table} 的一行可能对应多个 ${dimension}，会被重复计算。`,
  metric_unknown: ({ name, suggestion }) => `没有名为“${name}”的指标。${suggest(suggestion)}`,
  dimension_unknown: ({ name, suggestion }) => `没有名为“${name}”的维度。${suggest(suggestion)}`,
  field_unknown: ({ name, suggestion }) => `没有名为“${name}”的指标或维度。${suggest(suggestion)}`,
  definition_uses_time_as_number: ({ name, column }) =>
    `${name} 的定义直接用 ${column} 做运算，这个数据库会把其中的时间当成普通数字。需要在语义模型里先换算成秒数或天数。`,
  dimension_defines_metric: ({ metric, dimension }) =>
    `${metric} 只统计 ${dimension} 的部分取值，按它分组会漏掉其余的。`,
  exclusion_unsafe: ({ metric, dimension }) =>
    `${metric} 不能排除 ${dimension} 的某个值，否则它的各个组成部分会少掉不同的行。`,
  target_missing: ({ metric }) => `${metric} 没有目标。`,
  target_not_set: ({ metric }) => `这段时间没有设定 ${metric} 的目标。`,
  overview_missing: () => '没有定义概览，请说明要看哪些指标。',
  share_needs_grouping: () => '计算占比需要分组，或者只按一个维度筛选。',
  comparison_needs_period: () => '对比需要一段有起点的时间，或者指定粒度，比如按月。',
  period_ends_before_start: () => '结束时间必须晚于开始时间。',
  period_needs_time_column: ({ metric }) => `${metric} 没有时间字段，不能按时间筛选，也不能看趋势。`,
  filter_value_count_wrong: ({ field, op, count }) => `筛选条件“${field} ${op}”需要 ${count} 个值。`,
  filter_value_missing: ({ field, op }) => `筛选条件“${field} ${op}”需要一个值。`,
  time_part_value_invalid: ({ field, value }) =>
    `“${value}”不是 ${field} 的取值：hour 为 0 至 23，weekday 为 1（周一）至 7，weekend 为 1 或 0。`,
  time_part_unavailable: ({ metric, part }) =>
    part === 'hour' ? `${metric} 没有记录到几点，不能按小时看。` : `${metric} 不是逐日发生的数，不能按星期看。`,
  column_needs_bands: ({ column }) => `${column} 是数值字段，只能按区间分组。`,
  bands_need_number: ({ field }) => `${field} 不是数值，不能分区间。`,
  date_column_unknown: ({ name, suggestion }) => `没有名为“${name}”的日期字段。${suggest(suggestion)}`,
  date_column_unrelated: ({ metric, column }) => `${metric} 不能按 ${column} 统计。`,
  year_start_has_grain: () => '较年初只比较一个值，不能再按时间拆分。',
  me_needs_person: ({ field }) => `语义模型没有说明每个 ${field} 对应哪个人。`,
  asker_has_no_row: ({ names }) =>
    `${pickLabel(names, 'zh-CN')}里没有你的邮箱或账号，所以不知道哪些数据是你的。可以直接说姓名，或请管理员把你加进去。`,
  asker_row_unclear: ({ names }) =>
    `你的记录和另一位${pickLabel(names, 'zh-CN')}的分不开，所以不知道哪些数据是你的。请管理员给这张表指定主键。`,
  filter_value_not_boolean: ({ field, value }) => `${field} 只能和 true 或 false 比较，不能是“${value}”。`,
  filter_value_not_number: ({ field, value }) => `${field} 只能和数字比较，“${value}”不是数字。`,
  filter_value_not_date: ({ field, value }) => `${field} 只能和 2026-03-01 这样的日期比较，“${value}”不是日期。`,
  filter_value_has_nul: ({ field }) => `${field} 的筛选值里有 NUL 字符。`,
  dimension_picks_days: ({ metric, dimension }) =>
    `${dimension} 是由日期得出的，无法确定 ${metric} 该按多少天平均。可以改按星期或是否周末。`,
  dimension_needs_own_rows: ({ dimension }) =>
    `${dimension} 取决于统计时间，只能用于每行只对应一个 ${dimension} 的指标。`,
  absence_unrelated: ({ metric, other }) =>
    `${other} 的记录并不各自属于 ${metric} 的某一行，无法判断哪些没有记录。请改为统计它们所指向的表。`,
  absence_has_no_buckets: () => '“没有做过某事”只能按一整段时间统计，不能按天、周或月拆分。',
  period_needs_start: ({ metric }) => `无法确定 ${metric} 的数据从哪天开始，请指定一段有起点的时间。`,
  written_metric_invalid: ({ text }) => `“${text}”不是可以计算的指标。`,
  per_entity_unavailable: ({ metric, dimension }) =>
    `无法计算 ${metric}：它必须是合计或计数，且每条记录只对应一个 ${dimension}。`,
  share_of_each_group: () => '满足条件的占比不能分组计算。',
  time_needs_period: ({ column }) => `${column} 是时间字段，只能按时间段筛选或按日、周、月分组。`,
  per_day_unavailable: ({ metric }) => `${metric} 不是逐日累加的量，无法计算日均值。`,
  too_many_closing_days: ({ metric, max }) =>
    `${metric} 一次最多能看 ${max} 个时点，请缩短时间范围，或改为按周、按月。`,
  metric_needs_single_rows: ({ metric, minRows }) =>
    `${metric} 需要用到单条记录或很小的分组，而这里只能读取至少 ${minRows} 条记录的汇总。`,
  sum_needs_windows: ({ engine, minRows }) =>
    `${engine} 不支持窗口函数，占比和累计值会把不足 ${minRows} 条记录的隐藏分组也算进去，所以无法计算。`,
  share_not_additive: ({ metric }) => `${metric} 不能逐行相加，所以没有占比。`,
  running_total_not_additive: ({ metric }) => `${metric} 不能逐行相加，所以没有累计值。`,
  running_total_needs_grain: () => '计算累计值需要指定粒度，比如按月。',
  join_path_not_unique: ({ from, to }) => `从 ${from} 到 ${to} 没有唯一的多对一关联路径。`,
  grain_cuts_rows: ({ metric, span, grain }) =>
    `${metric} 是按${spanNames[span]}记录的，不能按${grain === span ? '这种' : ''}${spanNames[grain]}拆分。`,
  period_cuts_rows: ({ metric, span }) =>
    `${metric} 是按${spanNames[span]}记录的，不能按天数折算，请按完整的${spanNames[span]}提问。`,
  time_storage_unclear: ({ table, column }) =>
    `无法确定 ${table}.${column} 如何存放时间，管理员可以在语义模型里为它设置 storage。`,
  table_out_of_reach: ({ table }) => `无法关联到 ${table}。`,
};
