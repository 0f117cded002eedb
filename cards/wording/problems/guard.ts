import type { guardProblems } from '../../../src/base/problems/guard.js';
import { type ChineseWording, suggest } from './chinese-wording.js';

export const guardChinese: ChineseWording<typeof guardProblems> = {
  name_needs_quotes: ({ name }) => `“${name}”附近有语法错误；如果它是名称，请加上引号。`,
  clause_not_allowed: ({ clause }) => `只读查询里不允许使用 ${clause}。`,
  table_shorthand_not_allowed: () => '请用 SELECT … FROM 读取表，不要用 TABLE x 或 IN x。',
  field_access_not_allowed: () => "不允许使用 (value).field，请改用 to_jsonb(value)->>'field'。",
  table_function_not_allowed: ({ name }) => `不允许使用表函数 ${name}()。`,
  function_quoted: ({ name }) => `函数 ${name}() 不要加引号。`,
  function_not_allowed: ({ name, suggestion }) => `函数 ${name}() 不存在或不允许使用。${suggest(suggestion)}`,
  function_star_not_allowed: ({ name }) => `不允许使用 ${name}(*)，请写出字段名。`,
  regclass_not_allowed: () => '不允许使用 regclass 类型。',
  type_not_allowed: ({ name }) => `不允许使用 ${name} 类型，请改用内置类型。`,
  type_has_expression: () => '类型里不能包含表达式。',
  summary_required: ({ minRows }) => `每个分组至少需要 ${minRows} 条记录。`,
  aggregate_shows_one_row: ({ name, minRows }) =>
    `${name}() 可能给出单条记录的值。请改用至少 ${minRows} 条记录的计数、合计或平均值。`,
  query_must_start_with_select: () => '查询必须以 SELECT 开头。',
  string_in_double_quotes: ({ name, near }) => `没有名为“${name}”的字段。是不是要写“${near}”？字符串请用单引号。`,
  column_masked: ({ table, column }) => `“${table}.${column}”只能原样列出，不能用来筛选、关联、分组、排序或计算。`,
  time_conversions_too_deep: () => 'SQL 里的时间转换嵌套太深。',
  time_zone_tables_missing: () =>
    '这台服务器还没有用 mysql_tzinfo_to_sql 导入时区表，CONVERT_TZ() 不能使用时区名称。TIMESTAMP 字段已经按数据源的时区读取。',
  join_keys_unrelated: ({ left, right }) => `${left} 和 ${right} 是不同对象的键，不能直接关联。`,
  column_ungrouped: ({ name }) => `${name} 既没有聚合，也不在 GROUP BY 里。`,
  result_from_no_table: () => '查询结果不是来自任何数据表，不能作为答案。',
  figure_from_no_table: ({ figure }) => `数字 ${figure} 既不是来自数据表，也不在问题里，不能作为答案。`,
  time_used_as_number: ({ column }) =>
    `${column} 存放的是日期或时间，这个数据库会把它当成普通数字加减。请先换算成秒数或天数。`,
  number_compared_with_date: ({ column, holds }) =>
    `${column} 存放的是${holds === 'years' ? '年份' : '数字'}，不能直接和日期比较。`,
  stored_time_compared_with_date: ({ column, storage }) =>
    `${column} 按 ${storage} 格式存放时间，不能直接和其他格式的时间比较。`,
  stored_time_misread: ({ column, storage }) => `${column} 按 ${storage} 格式存放时间，但 SQL 把它当成了其他格式。`,
  view_needs_zone_tables: ({ name, unread }) =>
    `${name} ${unread ? '可能' : ''}是视图按时区换算出来的，这台服务器受夏令时影响，一年中有一段时间会差一小时。管理员可以用 mysql_tzinfo_to_sql 导入时区表${unread ? '，或授予 SHOW VIEW 权限以便检查该视图' : ''}。`,
};
