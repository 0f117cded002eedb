import type { semanticModelProblems } from '../../../src/base/problems/semantic-model.js';
import { type ChineseWording, suggest } from './chinese-wording.js';

export const semanticModelChinese: ChineseWording<typeof semanticModelProblems> = {
  several_mistakes: ({ causes }, describe) => causes.map(describe).join('\n'),
  aggregate_outside_metric: ({ name }) => `${name}() 会汇总多行，只能写在指标的 sql 里。`,
  expression_is_query: () => '请填写表达式，例如 sum(total)，而不是完整的查询。表和筛选条件需要另外设置。',
  definition_uses_text_as_number: ({ name, column }) =>
    `${name} 用 ${column} 做计算，但它存放的是文本而不是数字。请改用数字字段，或者改为计数。`,
  window_not_allowed: () => '这里不能使用窗口函数。',
  metric_needs_aggregate: () => '指标需要 sum(…) 或 count(*) 这样的聚合函数。',
  metric_has_window: () => '指标里不能有窗口函数，请在提问时要求占比或累计值。',
  aggregate_nested: () => '聚合函数不能嵌套。',
  column_outside_aggregate: ({ column }) => `${column} 不在任何聚合函数里。`,
  storage_contradicted: ({ column, storage, found }) =>
    `${column} 的值不是按 ${storage} 存放的，${found ? `而是 ${found}` : '也没有统一的其他格式'}。`,
  time_storage_missing: () => '从数据看不出它如何存放时间，请用 storage 指明。',
  join_column_counts_differ: ({ left, right }) => `这个关联左边有 ${left} 个字段，右边有 ${right} 个。`,
  join_target_unqualified: () => '关联的目标请写成 表名.字段名。',
  join_target_tables_differ: () => '关联的目标字段必须属于同一张表。',
  key_unchecked: ({ table, columns }) =>
    `${table} 太大，无法检查 ${columns} 是否唯一；如果不唯一，关联它会重复计数。管理员确认它唯一后，可以给这张表设置 checkKey: false。`,
  key_repeats: ({ table, columns }) =>
    `${table} 中有多行的 ${columns} 相同，关联它会重复计数。管理员可以更正它的 key，或用 filter 让每个值只留一行。`,
  join_target_not_unique: ({ table, columns }) =>
    `${table}.${columns} 不唯一，这个关联可能重复计数。请把关联写在“多”的一方；如果它确实唯一，请把它设为 ${table} 的 key。`,
  join_path_ambiguous: ({ from, to, keys }) => `从 ${from} 到 ${to} 有不止一条关联路径（${keys}）。`,
  join_path_missing: ({ from, to }) => `从 ${from} 到 ${to} 没有多对一的关联。如果缺少外键，请在 joins 里补上。`,
  trusted_figure_invalid: () => '请填写一个数字，例如 3,175,445.09 或 317.5万。',
  figure_period_unclear: () => '请填写一个时间段，例如 2026-11、上个月或 2026年第三季度。',
  figure_period_not_over: () => '请填写已经结束的时间段，这样数字才不会再变。',
  figure_nothing_to_search: () => '语义模型里没有既有日期又有可汇总数值的表。',
  figure_search_too_large: ({ table }) => `${table} 的行种类太多，无法搜索。请少填几个数字。`,
  guide_no_tables: () => '请至少选择一张表。',
  check_failed: ({ metric, from, to, equals, actual }) =>
    `${metric} 在 ${from} 至 ${to} 应为 ${equals}，实际为${actual ? ` ${actual}` : '空'}。请修正口径；如果这个数字已不再成立，请删除这条核对。`,
  model_file_empty: () => '文件是空的。如果语义模型没有内容，请写 {}。',
  formula_key_not_allowed: ({ key }) => `公式不能设置 ${key}，请写在它引用的指标上。`,
  metric_incomplete: () => '指标需要填写 table 和 sql，或者填写 formula。',
  over_time_needs_time: () => 'overTime 需要时间列，请在指标或它所在的表上设置 time。',
  between_key_not_allowed: ({ key }) => `带 between 的指标按这两列确定时间，不能再设置 ${key}。`,
  dimension_incomplete: () => '维度需要 sql、daysSince（可带 bands）、firstTime（可带 filter）三者之一。',
  first_time_needs_time: ({ table }) => `firstTime 需要先在表 ${table} 上设置 time。`,
  includes_end_needs_between: () => 'includesEnd 需要 between，且要写明开始和结束两列。',
  per_needs_having: () => 'per 和 having 要一起使用，例如 per: customer_id 和 having: ">= 2"。',
  percentile_malformed: () => '请写成 median(x)，或 percentile(x, 0.9)，第二个参数是 0 到 1 之间的数。',
  also_from_differs: ({ name }) => `${name} 必须是另一个定义在表上的指标，且 overTime 或 between 与本指标一致。`,
  target_invalid: () => '目标必须是另一个指标，且两者都必须是数字。',
  formula_malformed: () => '公式只能由指标、数字、+ - * / 和括号组成。',
  metric_cycle: ({ metric, through }) => `${metric} ${through ? `通过 ${through} ` : ''}引用了自己。`,
  via_key_unknown: ({ table, column }) => `没有从 ${table}.${column} 出发的外键或关联。`,
  name_taken: ({ word, kind, owner }) =>
    `“${word}”已经是${{ metric: '指标', dimension: '维度', value: '取值' }[kind]} ${owner} 的名称。`,
  described_twice: ({ name }) => `${name} 重复描述了两次。`,
  table_filter_uses_other_table: ({ table }) => `表的 filter 只能使用它自己的字段，不能使用 ${table} 的字段。`,
  storage_without_time: ({ key }) => `${key} 用来说明时间字段，但这里没有设置 time。`,
  column_cannot_hold_time: ({ column, type }) => `${column} 的类型是 ${type}，不能存放时间。`,
  scale_needs_number: ({ column, type }) => `${column} 的类型是 ${type}，只有数字列才能设置 scale。`,
  period_dates_invalid: () =>
    '时间段需要第一天和最后一天：每年相同的写“from: 11-01, to: 11-11”，否则写“dates: { 2026: [02-15, 02-23] }”。',
  period_table_incomplete: () => '来自表的时间段需要“table”“from”，以及“name”或“names”，且不能有“dates”。',
  period_rows_invalid: ({ period }) =>
    `时间段 ${period} 的表里行数或名称太多，或者有日期没有写成 2026-03-01 或 20260301。`,
  storage_does_not_fit: ({ column, type, storage }) => `${column} 的类型是 ${type}，所以 storage 不能是 ${storage}。`,
  model_table_unknown: ({ name, suggestion }) => `没有名为“${name}”的表。${suggest(suggestion)}`,
  model_column_unknown: ({ table, name, suggestion }) => `表 ${table} 里没有字段“${name}”。${suggest(suggestion)}`,
};
