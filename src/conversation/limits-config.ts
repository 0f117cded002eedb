import { z } from 'zod';
import { positiveInt } from '../base/config-file/fields.js';

export const limitsSchema = z
  .strictObject({
    questionsPerMinute: positiveInt.default(30),
    turnsAtOnce: positiveInt.default(32),
    queued: positiveInt.default(5000),
  })
  .prefault({});
