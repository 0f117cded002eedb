import { z } from 'zod';
import { whoSchema } from '../../access/grants/who.js';
import { durationSchema } from '../../base/config-file/duration.js';

const commonFields = {
  who: whoSchema,
  /** The tools that may be called. A tool that the server adds later is not among them. */
  allow: z.array(z.string().min(1)).min(1),
  /** The tools that only read. If it is left out, the server's own `readOnlyHint` decides. */
  readOnly: z.array(z.string()).optional(),
  timeout: durationSchema.prefault('20s'),
};

/** An MCP server, over HTTP or as a process. */
export const toolServerSchema = z.union([
  z.strictObject({
    ...commonFields,
    url: z.url({ protocol: /^https?$/ }),
    headers: z.record(z.string(), z.string()).default({}),
  }),
  z.strictObject({
    ...commonFields,
    command: z.string().min(1),
    args: z.array(z.string()).default([]),
    /** The whole environment of the process. */
    env: z.record(z.string(), z.string()).default({}),
    cwd: z.string().default('.'),
  }),
]);

export type ToolServerConfig = z.infer<typeof toolServerSchema>;
