import type { accessProblems } from '../../../src/base/problems/access.js';
import { type ChineseWording, suggest } from './chinese-wording.js';

export const accessChinese: ChineseWording<typeof accessProblems> = {
  table_only_through_metrics: ({ table }) => `涉及的表：${table}`,
  grant_overridden: ({ who, wider, names }) =>
    `这条授权限制不了 ${who}：多条授权取并集，而给 ${wider} 的授权已经开放了 ${names}。请收窄或删除那条授权。`,
  table_forbidden: ({ table }) => `没有权限的表：${table}`,
  column_forbidden: ({ column }) => `没有权限的字段：${column}`,
  column_newly_masked: () => '有一个原本为空的字段现在按敏感字段处理，因此这次的结果没有显示。',
  group_query_too_large: ({ max }) => `权限组的查询最多只能返回 ${max} 行。`,
  row_rule_too_many_values: () => '有一条行规则的取值太多，管理员可以把它改写成 IN (:name)。',
  row_rule_too_many_joins: ({ table }) => `行规则要经过太多关联才能到达“${table}”，无法应用。`,
  group_unknown: ({ name, suggestion }) => `没有名为“${name}”的权限组。${suggest(suggestion)}`,
  row_rule_repeated: ({ table }) => `“${table}”有两条行规则，请用 AND 合成一条。`,
  all_rows_with_rule: ({ table }) => `“${table}”已有行规则，不能同时写在 allRows 中。`,
  column_unqualified: ({ name }) => `请把“${name}”写成 表名.字段名。`,
  grant_column_unknown: ({ name, table, suggestion }) => `表“${table}”里没有字段“${name}”。${suggest(suggestion)}`,
  group_lacks_attribute: ({ group, attribute, suggestion }) =>
    `权限组“${group}”没有属性“${attribute}”。${suggest(suggestion)}`,
  attribute_unknown: ({ attribute, suggestion }) => `没有哪个权限组有属性“${attribute}”。${suggest(suggestion)}`,
  key_name_taken: ({ name }) => `已经有名为“${name}”的密钥。`,
  key_name_missing: () => '请填写密钥名称。',
  key_name_too_long: () => '密钥名称最多 64 个字符。',
  key_person_invalid: () => '请填写这个密钥所代表的人的邮箱。',
  key_agents_empty: () => '请至少选择一个智能体；不填则表示全部。',
};
