import type { conversationProblems } from '../../../src/base/problems/conversation.js';
import { type ChineseWording, suggest } from './chinese-wording.js';

export const conversationChinese: ChineseWording<typeof conversationProblems> = {
  question_empty: () => 'text：问题是空的。',
  agent_unknown: ({ name, suggestion }) => `没有名为“${name}”的智能体。${suggest(suggestion)}`,
  request_invalid: ({ issues }) => `请求的格式不对：${issues}`,
  request_not_json: () => '请用“Content-Type: application/json”发送请求体。',
  request_time_invalid: ({ text }) => `now：“${text}”不是 ISO 格式的日期或时间，例如 2026-12-15T10:00:00+08:00。`,
  api_key_invalid: () => '请用“Authorization: Bearer KEY”发送有效的 API 密钥。',
  route_unknown: ({ method }) => `没有这个 ${method} 接口，请查看 /openapi.json。`,
  approval_gone: () => '这项申请已不再保留。',
  change_not_described: () => '请写明需要怎样修改。',
  approval_timed_out: () => '这项申请在 24 小时内无人审批。',
  approval_refused: ({ verdict, name }) => `${name} ${verdict === 'withdrawn' ? '撤回' : '拒绝'}了这项申请。`,
  approval_used: () => '这次批准已经用过，或者已经失效。',
  example_is_follow_up: () => '这是一句追问，请把它改写成完整的问题。',
  already_reviewed: () => '这一项已经审核过了。',
  answer_gone: () => '那个回答已不再保留。',
  chat_rebound: () => '这个会话已经改绑到其他智能体。',
  name_matches_too_many: ({ text, max }) => `与“${text}”匹配的名称超过 ${max} 个，请把名称写得更完整些再问。`,
  too_many_questions: ({ max }) => `每人每分钟最多提问 ${max} 次。`,
  left_the_group: () => '那个回答来自你已经退出的群，请说“重新开始”后再提问。',
  nothing_waiting: () => '没有这个 ID 对应的待处理事项。',
  question_over_limit: ({ max }) => `一条消息最多 ${max} 个字符。`,
  preference_needs_model: () => '还没有配置大模型，我只能记住某个词指哪个指标，比如“记住我说的销售额是指净收入”。',
  too_many_preferences: ({ max }) => `每人最多记住 ${max} 条，说“全部忘掉”可以清空。`,
  call_cannot_bind: () => '接口调用不属于任何会话，无法绑定，请直接指定智能体。',
};
