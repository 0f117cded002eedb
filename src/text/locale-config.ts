import { z } from 'zod';
import { languages } from './language.js';

export const localeSchema = z
  .preprocess(
    (tag) =>
      String(tag)
        .replace(/^zh\b.*/i, 'zh-CN')
        .replace(/^en\b.*/i, 'en'),
    z.enum(languages),
  )
  .default('en');
