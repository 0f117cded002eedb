import { z } from 'zod';

export const positiveInt = z.int().positive();
