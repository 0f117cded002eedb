/** The name of the bot behind the web chat. No bot in the config can take it. */
export const webBot = 'web';

const sampleRolePrefix = 'web:user:';

export function sampleRoleId(name: string): string {
  return sampleRolePrefix + name;
}

/** A role that the operator plays in the playground, and not a real person. */
export function isSampleRole(personId: string): boolean {
  return personId.startsWith(sampleRolePrefix);
}
