/** No worded message is longer, and names in a message are people's own text. */
const longest = 500;

/**
 * Looks English messages up as a gettext catalogue does. In a key `{}` stands for a value, and in its wording `$1` for
 * the first of them. The first entry that fits is used.
 */
export function catalogue(entries: Readonly<Record<string, string>>): (message: string) => string | undefined {
  const patterns = Object.entries(entries).map(([english, wording]) => {
    const parts = english.split('{}').map((part) => part.replace(/[.*+?^$()|[\]\\]/g, '\\$&'));
    return { pattern: new RegExp(`^${parts.join('(.*?)')}$`, 's'), wording };
  });
  return (message) => {
    const found = message.length <= longest ? patterns.find(({ pattern }) => pattern.test(message)) : undefined;
    return found && message.replace(found.pattern, found.wording);
  };
}
