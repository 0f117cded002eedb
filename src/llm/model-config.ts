import { z } from 'zod';
import { durationSchema } from '../base/config-file/duration.js';
import { positiveInt } from '../base/config-file/fields.js';

export const defaultContextTokens = 64_000;

export const modelConfigSchema = z.strictObject({
  baseUrl: z.url({ protocol: /^https?$/ }).default('https://api.openai.com/v1'),
  apiKey: z.string().optional(),
  model: z.string().min(1),
  /** How long the model may be silent. Some send nothing while they think. */
  timeout: durationSchema.prefault('90s'),
  /** Thinking included. When it is not set, the limit adapts to the model. */
  maxTokens: positiveInt.optional(),
  /** The length of its context. The schema and the semantic model may take three eighths of it. */
  contextTokens: z.int().min(4096).optional(),
  concurrency: positiveInt.default(16),
  /** The strictest reply format to request. If the server rejects it, the next looser one is used. */
  json: z.enum(['schema', 'object', 'none']).default('schema'),
  /** Added to each request's body, such as `reasoning_effort: high`. */
  options: z.record(z.string(), z.unknown()).default({}),
});

export const modelsSchema = z
  .strictObject({
    default: modelConfigSchema.optional(),
    sql: modelConfigSchema.optional(),
    writer: modelConfigSchema.optional(),
    embedding: modelConfigSchema.optional(),
    moderation: modelConfigSchema.optional(),
    transcription: modelConfigSchema.optional(),
    fallback: modelConfigSchema.optional(),
  })
  .default({});

export type ModelConfig = z.infer<typeof modelConfigSchema>;
export type ModelsConfig = z.infer<typeof modelsSchema>;
