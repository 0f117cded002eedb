import { z } from 'zod';
import { schemaMessage } from '../../base/config-file/schema-issue.js';

const secret = z.string().min(1);

const commonBotFields = {
  /** The agent or agents of a chat that no admin has bound. */
  agent: z.union([z.string(), z.array(z.string()).min(1)]).optional(),
  mode: z.enum(['socket', 'http']).default('socket'),
  apiUrl: z.url().optional(),
};

const feishuBotSchema = z
  .strictObject({
    ...commonBotFields,
    platform: z.literal('feishu'),
    appId: z.string().regex(/^cli_[0-9a-fA-F]{16}$/, schemaMessage('app_id_invalid')),
    appSecret: secret,
    encryptKey: secret.optional(),
    verificationToken: secret.optional(),
  })
  .refine((bot) => bot.mode === 'socket' || bot.encryptKey, schemaMessage('encrypt_key_missing'));

const slackBotSchema = z
  .strictObject({
    ...commonBotFields,
    platform: z.literal('slack'),
    botToken: secret,
    appToken: secret.optional(),
    signingSecret: secret.optional(),
  })
  .refine((bot) => bot.mode === 'http' || bot.appToken, schemaMessage('app_token_missing'))
  .refine((bot) => bot.mode === 'socket' || bot.signingSecret, schemaMessage('signing_secret_missing'));

export const botSchema = z.discriminatedUnion('platform', [feishuBotSchema, slackBotSchema]);

export type BotConfig = z.infer<typeof botSchema>;
export type FeishuBotConfig = z.infer<typeof feishuBotSchema>;
export type SlackBotConfig = z.infer<typeof slackBotSchema>;
