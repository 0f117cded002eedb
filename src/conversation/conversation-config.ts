import { z } from 'zod';
import type { GroupConfig } from '../access/people/group-config.js';
import type { AgentConfig } from '../agent/agent-config.js';
import { positiveInt } from '../base/config-file/fields.js';
import type { ModelsConfig } from '../llm/model-config.js';
import type { RetentionConfig } from '../store/store-config.js';
import type { Language } from '../text/language.js';
import type { CalendarConfig } from '../text/periods/calendar-config.js';

export const limitsSchema = z
  .strictObject({
    questionsPerMinute: positiveInt.default(30),
    voiceSeconds: positiveInt.default(120),
    turnsAtOnce: positiveInt.default(32),
    queued: positiveInt.default(5000),
  })
  .prefault({});

/** The parts of the config that conversations read. */
export interface ConversationConfig extends CalendarConfig {
  readonly locale: Language;
  readonly limits: z.infer<typeof limitsSchema>;
  readonly keep: RetentionConfig;
  readonly models: ModelsConfig;
  readonly agents: Readonly<Record<string, AgentConfig>>;
  readonly groups: Readonly<Record<string, GroupConfig>>;
  readonly server: { readonly url?: string };
  readonly admins: readonly string[];
  readonly bots: Readonly<Record<string, { readonly platform: string }>>;
}
