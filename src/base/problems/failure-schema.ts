import { z } from 'zod';
import { problemCategories } from './category.js';

export const problemDetailSchema = z.object({
  code: z.string(),
  parameters: z.record(z.string(), z.unknown()).readonly(),
});

export const problemFailureSchema = z.object({
  code: z.enum(problemCategories),
  message: z.string(),
  detail: problemDetailSchema.optional(),
});
