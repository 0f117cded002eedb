import type { FastifyRequest } from 'fastify';
import type { Language } from '../../src/text/language.js';

/** The `lang` query parameter, or else the browser's preferred language. */
export function requestLanguage({ query, headers }: FastifyRequest): Language {
  const { lang = headers['accept-language'] } = query as { lang?: unknown };
  return /^zh/i.test(String(lang)) ? 'zh-CN' : 'en';
}
