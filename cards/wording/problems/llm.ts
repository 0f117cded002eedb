import type { llmProblems } from '../../../src/base/problems/llm.js';
import type { ChineseWording } from './chinese-wording.js';

export const llmChinese: ChineseWording<typeof llmProblems> = {
  model_explanation: ({ text }) => text,
  turn_timed_out: ({ seconds }) => `每个问题的时限是 ${seconds} 秒。`,
  model_calls_used_up: ({ max }) => `${max} 次模型调用已经用完。`,
  daily_tokens_used_up: ({ tokens }) => `这个智能体 24 小时内的 ${tokens} 个 token 已经用完。`,
  query_does_not_fit: () => '修改之后，查询仍然不符合这个问题。',
  model_silent: ({ seconds }) => `模型在 ${seconds} 秒内没有响应。`,
  model_not_configured: () => '还没有配置大模型。',
  prompt_cut_short: ({ read, sent }) => `提示词至少有 ${sent} 个 token，模型只读了 ${read} 个。`,
  transcript_invalid: () => '模型服务返回的不是语音识别结果。',
  embeddings_incomplete: () => '模型服务没有为每段文字返回向量。',
  completion_invalid: () => '模型服务返回的内容不是对话结果。',
  model_rate_limited: ({ status }) => `模型服务超出了频率限制或配额（HTTP ${status}）。`,
  model_out_of_credit: ({ status }) => `模型账号余额不足（HTTP ${status}）。`,
  model_key_refused: ({ status }) => `模型服务不接受这个 API 密钥（HTTP ${status}）。`,
  prompt_too_long: ({ status }) => `提示词太长，模型服务不接受（HTTP ${status}）。`,
  model_server_failed: ({ status }) => `模型服务出错（HTTP ${status}）。`,
  model_access_denied: ({ status }) => `模型服务拒绝访问（HTTP ${status}）。`,
  model_not_found: ({ status }) => `模型名称或服务地址不对（HTTP ${status}）。`,
  model_request_refused: ({ status }) => `模型服务不接受这个请求（HTTP ${status}）。`,
};
