/**
 * No translated message is longer than this. The limit bounds the regex matching, because messages include text from
 * users.
 */
const maxMessageLength = 500;

/**
 * Translates English messages by lookup, like a gettext catalogue. In a key, `{}` matches any value. In the
 * translation, `$1` is the first such value. The first matching entry is used.
 */
export function createMessageTranslator(
  entries: Readonly<Record<string, string>>,
): (message: string) => string | undefined {
  const patterns = Object.entries(entries).map(([english, wording]) => {
    const parts = english.split('{}').map((part) => part.replace(/[.*+?^$()|[\]\\]/g, '\\$&'));
    return { pattern: new RegExp(`^${parts.join('(.*?)')}$`, 's'), wording };
  });
  return (message) => {
    const found =
      message.length <= maxMessageLength ? patterns.find(({ pattern }) => pattern.test(message)) : undefined;
    return found && message.replace(found.pattern, found.wording);
  };
}
