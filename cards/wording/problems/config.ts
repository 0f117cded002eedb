import type { configProblems } from '../../../src/base/problems/config.js';
import { type ChineseWording, suggest } from './chinese-wording.js';

export const configChinese: ChineseWording<typeof configProblems> = {
  duration_invalid: () => '请填写带单位的时长，例如 10s、5m 或 30d。',
  sandbox_timeout_invalid: () => '请填写 1s 到 10m 之间的时长。',
  timezone_invalid: () => '请填写 IANA 时区，例如 Asia/Shanghai。',
  name_invalid: () => '名称只能包含文字、数字、- 和 _。',
  datasource_url_invalid: () =>
    '请以 mysql://、postgres://、clickhouse://、trino://、hive://、feishu://、sqlite:、duckdb: 或 file: 开头。',
  store_url_invalid: () => '请以 sqlite: 或 mysql:// 开头。',
  weekday_invalid: () => '请填写星期几，例如 monday。',
  month_invalid: () => '请填写 1 到 12 之间的月份。',
  app_id_invalid: () => 'App ID 由 cli_ 和 16 位十六进制字符组成。',
  encrypt_key_missing: () => 'mode: http 必须填写 encryptKey，否则任何人都能伪造事件。',
  signing_secret_missing: () => 'mode: http 必须填写 signingSecret，否则任何人都能伪造事件。',
  app_token_missing: () => 'Socket Mode 必须填写 appToken（xapp-…）。',
  bot_credentials_rejected: ({ keys, code }) => `平台拒绝了 ${keys}（${code}）。请从应用的设置页面重新复制。`,
  bot_unreachable: () => '连不上平台。请检查网络；如果填写了 API 地址，也请核对。',
  bot_scopes_missing: ({ scopes }) => `应用缺少这些权限：${scopes}。请添加后重新安装应用或发布新版本。`,
  bot_not_released: () => '凭证正确，但应用还没有发布机器人。请先保存，再配置事件并发布版本。',
  bot_failed: ({ text }) => `平台返回了错误：${text}`,
  datasource_unknown: ({ name, suggestion }) => `没有名为“${name}”的数据源。${suggest(suggestion)}`,
  person_invalid: ({ name, suggestion }) =>
    `“${name}”不是邮箱，也不是 feishu:user:ou_1 这样的 ID。${suggest(suggestion)}`,
  person_or_group_invalid: ({ name, suggestion }) =>
    `“${name}”不是邮箱、权限组，也不是 feishu:user:ou_1 这样的 ID。${suggest(suggestion)}`,
  everyone_is_built_in: () => '“everyone”是内置的权限组。',
  name_reserved: () => '这是保留名称，请换一个。',
  redis_needs_shared_store: () =>
    '它用于多台机器，而多台机器无法共用 SQLite 存储。请设置 store: mysql://…，或者去掉 redis。',
  variable_has_fallback: ({ name }) => `请只写 \${${name}}，并在 .env 里给出它的值。`,
  variable_unset: ({ name }) => `环境变量和 .env 里都没有设置 ${name}。`,
  agent_name_has_data: ({ agent, datasource }) =>
    `存储里还有之前名为“${agent}”的智能体留下的 API 密钥、知识、订阅等数据。要保留它们，请给智能体加上 keepFrom: ${datasource}；要从头开始，请给智能体换个名称。`,
  changed_meanwhile: () => '你打开页面之后，这项内容已被修改，本次操作没有执行。请先核对当前保存的内容，再重试。',
  agent_database_changed: ({ agent, datasource }) =>
    `存储里有“${agent}”在另一个数据库（数据源“${datasource}”）上积累的 API 密钥、知识、订阅等数据。要保留它们，请给智能体加上 keepFrom: ${datasource}；要从头开始，请给智能体换个名称。`,
  redis_url_invalid: () =>
    '请写成 redis://host、redis+cluster://host?addr=host2 或 redis+sentinel://host?master=name&addr=host2。',
  redis_parameter_unknown: ({ allowed }) => `? 后面只能使用 ${allowed}。`,
  redis_address_invalid: () => '每个 addr 只能写一个 host:port。',
  redis_cluster_database: () => '集群只有 0 号数据库。',
  redis_master_missing: () => '请加上 ?master= 和主节点在 Sentinel 里的名称。',
  redis_database_invalid: () => '路径必须是数据库的编号。',
};
