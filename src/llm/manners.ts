import type { ModelConfig } from '../config/config.js';

/** What a server has been found to accept. */
export interface Manners {
  readonly json: ModelConfig['json'];
  readonly tokenLimit: 'max_tokens' | 'max_completion_tokens';
  readonly temperature: boolean;
  readonly streamUsage: boolean;
}

/** OpenAI takes no schema whose root is a choice, as the answer's is, and its reasoning models no `max_tokens`. */
export function firstManners({ baseUrl, json }: Pick<ModelConfig, 'baseUrl' | 'json'>): Manners {
  const isOpenAi = /(^|\.)api\.openai\.com$/.test(new URL(baseUrl).hostname);
  return {
    json: isOpenAi && json === 'schema' ? 'object' : json,
    tokenLimit: isOpenAi ? 'max_completion_tokens' : 'max_tokens',
    temperature: true,
    streamUsage: true,
  };
}

const aboutFormat = /response_format|json_(schema|object)|json schema|grammar|structured output|requested parameters/i;

/** What to try after a failed request, if anything. */
export function mannersAfter(error: unknown, manners: Manners, wantsJson: boolean): Manners | undefined {
  const { status = 0, message } = error as { status?: number; message: string };
  const plainer: Manners | undefined =
    wantsJson && manners.json !== 'none'
      ? { ...manners, json: manners.json === 'schema' ? 'object' : 'none' }
      : undefined;
  // These mostly mean a wrong address or an outage, so they count only when they name the format.
  if ([404, 500, 501].includes(status)) return aboutFormat.test(message) ? plainer : undefined;
  if (status !== 400 && status !== 422) return undefined;
  if (manners.tokenLimit === 'max_tokens' && message.includes('max_completion_tokens')) {
    return { ...manners, tokenLimit: 'max_completion_tokens' };
  }
  if (manners.temperature && message.includes('temperature')) return { ...manners, temperature: false };
  if (manners.streamUsage && message.includes('stream_options')) return { ...manners, streamUsage: false };
  // Servers word a refused format in many ways, so any other bad request also gets a try with a plainer one.
  return /context (length|size|window)/i.test(message) ? undefined : plainer;
}
