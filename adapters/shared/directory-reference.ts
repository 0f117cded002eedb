import type { BotConfig } from '../../src/app/config/bot-config.js';

type ChatPlatform = BotConfig['platform'];
type DirectoryEntryKind = 'user' | 'group' | 'department';

/** How the config and the core name a platform's people and groups: `slack:user:U1`. */
export function formatDirectoryReference(platform: ChatPlatform, kind: DirectoryEntryKind, id: string): string {
  return `${platform}:${kind}:${id}`;
}

/**
 * Returns the platform's own id if the reference has that platform and kind. Ids are used in URL paths, so only
 * letters, digits, `_` and `-` are accepted.
 */
export function parsePlatformId(text: string, platform: ChatPlatform, kind: DirectoryEntryKind): string | undefined {
  return new RegExp(`^${platform}:${kind}:([\\w-]+)$`).exec(text)?.[1];
}

export function isEmail(text: string): boolean {
  return /^[^\s:@]+@[^\s:@]+$/.test(text);
}
