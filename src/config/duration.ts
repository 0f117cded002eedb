import ms, { type StringValue } from 'ms';
import { z } from 'zod';

const advice = 'Give a duration with its unit, such as 10s, 5m or 30d.';

/** In milliseconds. A bare number is refused, since `10` could be read two ways. */
export const duration = z
  .string({ error: advice })
  .regex(/^\d+(\.\d+)? ?(ms|s|m|h|d)$/, advice)
  .transform((text) => ms(text as StringValue));
