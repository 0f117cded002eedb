import type { FastifyRequest } from 'fastify';
import type { Language } from '../../src/language.js';

/** The language in the address, or else the browser's first. */
export function languageFor({ query, headers }: FastifyRequest): Language {
  const { lang = headers['accept-language'] } = query as { lang?: unknown };
  return /^zh/i.test(String(lang)) ? 'zh-CN' : 'en';
}
