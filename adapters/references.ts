import type { BotConfig } from '../src/config/bot.js';

type Platform = BotConfig['platform'];
type Kind = 'user' | 'group' | 'department';

/** How the config and the core name a platform's people and groups: `slack:user:U1`. */
export function reference(platform: Platform, kind: Kind, id: string): string {
  return `${platform}:${kind}:${id}`;
}

/** The platform's own id, if the reference is of that platform and kind. Ids go into URL paths, so they are plain. */
export function idIn(text: string, platform: Platform, kind: Kind): string | undefined {
  return new RegExp(`^${platform}:${kind}:([\\w-]+)$`).exec(text)?.[1];
}

export function isEmail(text: string): boolean {
  return /^[^\s:@]+@[^\s:@]+$/.test(text);
}
