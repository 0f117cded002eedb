import { z } from 'zod';

const secret = z.string().min(1);

const commonBotFields = {
  agent: z.string().optional(),
  mode: z.enum(['socket', 'http']).default('socket'),
  apiUrl: z.url().optional(),
};

const feishuBotSchema = z
  .strictObject({
    ...commonBotFields,
    platform: z.literal('feishu'),
    appId: z.string().regex(/^cli_[0-9a-fA-F]{16}$/, 'an app id is cli_ and 16 hex digits'),
    appSecret: secret,
    encryptKey: secret.optional(),
    verificationToken: secret.optional(),
  })
  .refine(
    (bot) => bot.mode === 'socket' || bot.encryptKey,
    'mode: http needs encryptKey, or anyone could forge events',
  );

const slackBotSchema = z
  .strictObject({
    ...commonBotFields,
    platform: z.literal('slack'),
    botToken: secret,
    appToken: secret.optional(),
    signingSecret: secret.optional(),
  })
  .refine((bot) => bot.mode === 'http' || bot.appToken, 'Socket Mode needs appToken (xapp-…)')
  .refine(
    (bot) => bot.mode === 'socket' || bot.signingSecret,
    'mode: http needs signingSecret, or anyone could forge events',
  );

export const botSchema = z.discriminatedUnion('platform', [feishuBotSchema, slackBotSchema]);

export type BotConfig = z.infer<typeof botSchema>;
export type FeishuBotConfig = z.infer<typeof feishuBotSchema>;
export type SlackBotConfig = z.infer<typeof slackBotSchema>;
