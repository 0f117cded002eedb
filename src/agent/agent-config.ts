import { z } from 'zod';
import { defaultGrants, grantSchema } from '../access/grants/grant.js';
import { isIncludedIn, whoSchema } from '../access/grants/who.js';
import { peopleSchema } from '../access/people/group-config.js';
import type { Identity } from '../access/people/person.js';
import { positiveInt } from '../base/config-file/fields.js';
import { toolServerSchema } from './tools/tool-server-config.js';

export const approvalTriggers = ['analysis', 'sensitive', 'costly', 'always'] as const;

export const agentSchema = z.strictObject({
  datasource: z.string(),
  /** The agent's previous datasource. Set it to keep the agent's stored data after changing datasource. */
  keepFrom: z.string().optional(),
  description: z.string().optional(),
  semantic: z.string().optional(),
  /** A folder of documents. */
  knowledge: z.string().optional(),
  /** Who may read each subfolder or file of `knowledge`. The folder itself is `.`. */
  knowledgeWho: z.record(z.string(), whoSchema).optional(),
  /** A folder of templates that replace the built-in ones of the same name. */
  prompts: z.string().optional(),
  instructions: z.string().optional(),
  valuesToModel: z.boolean().default(true),
  /** Answer a wording as the model first read it, with no further call. */
  reuseReadings: z.boolean().default(true),
  access: z.array(grantSchema).optional(),
  minGroupSize: z.int().min(2).optional(),
  blockedTopics: z.array(z.string().min(1)).default([]),
  /** MCP servers, by name. The console cannot set them, because one can be a command to run. */
  tools: z.record(z.string().regex(/^[\w-]{1,64}$/), toolServerSchema).default({}),
  dailyTokens: positiveInt.default(20_000_000),
  approval: z
    .strictObject({
      when: z.preprocess((when) => [when].flat(), z.array(z.enum(approvalTriggers))).optional(),
      approvers: peopleSchema.default([]),
      costlyRows: positiveInt.default(50_000_000),
    })
    // A plan only reads, so with nobody else to ask it waits only if it is costly.
    .transform(({ when, ...rules }) => ({
      ...rules,
      when: when ?? (rules.approvers.length > 0 ? (['analysis', 'costly'] as const) : (['costly'] as const)),
    }))
    .prefault({}),
});

export type AgentConfig = z.infer<typeof agentSchema>;

/** Whether any of the agent's grants is for this person. It needs no connection to the database. */
export function mayUseAgent(identity: Identity, { access }: AgentConfig): boolean {
  return (access ?? defaultGrants).some(({ who }) => isIncludedIn(identity, who));
}
