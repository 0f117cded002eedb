import ms, { type StringValue } from 'ms';
import { z } from 'zod';
import { schemaMessage } from './schema-issue.js';

const errorMessage = schemaMessage('duration_invalid');

/** In milliseconds. A bare number is refused, since `10` could be read two ways. */
export const durationSchema = z
  .string({ error: errorMessage })
  .regex(/^\d+(\.\d+)? ?(ms|s|m|h|d)$/, errorMessage)
  .transform((text) => ms(text as StringValue));
