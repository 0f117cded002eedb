import ms, { type StringValue } from 'ms';
import { z } from 'zod';

const errorMessage = 'Give a duration with its unit, such as 10s, 5m or 30d.';

/** In milliseconds. A bare number is refused, since `10` could be read two ways. */
export const durationSchema = z
  .string({ error: errorMessage })
  .regex(/^\d+(\.\d+)? ?(ms|s|m|h|d)$/, errorMessage)
  .transform((text) => ms(text as StringValue));
