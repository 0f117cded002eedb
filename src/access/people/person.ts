/** Someone as their platform knows them. */
export interface Person {
  /** As a config names them: `feishu:user:ou_1`, `slack:user:U1`, or an email address on the command line. */
  readonly id: string;
  readonly name?: string;
  readonly email?: string;
  /** `feishu:department:od-1` (with every parent), `feishu:group:g1`, `slack:group:S1`. */
  readonly memberOf: readonly string[];
  /** A guest, or someone from another organisation. */
  readonly outsider: boolean;
}

/** A person with their config groups resolved. */
export interface Identity extends Person {
  /** For each group they are in, the values of each attribute: several when a company table lists them more than once. */
  readonly groups: Readonly<Record<string, Readonly<Record<string, readonly string[]>>>>;
}

/** Whether a list from the config (`admins`, `approvers`) includes this person. */
export function isListedIn(identity: Identity, references: readonly string[]): boolean {
  const own = personReferences(identity);
  return (
    !identity.outsider &&
    references.some(
      (reference) => Object.hasOwn(identity.groups, reference) || own.includes(normalizeReference(reference)),
    )
  );
}

/** Every way a config can refer to this person, except by the name of a config group. */
export function personReferences({ id, email, memberOf }: Person): string[] {
  return [id, ...(email ? [email] : []), ...memberOf].map(normalizeReference);
}

/** What a company's own table may hold for this person: their email, or their id with or without its prefix. */
export function storedReferences({ id, email }: Person): string[] {
  const bareId = isPersonReference(id) ? id.replace(/^\w+:user:/, '') : id;
  return [...new Set([id, bareId, ...(email ? [email] : [])].map(normalizeReference))];
}

/** Email addresses ignore case; platform ids do not. */
export function normalizeReference(reference: string): string {
  return reference.includes('@') ? reference.trim().toLowerCase() : reference.trim();
}

/** Whether the text is an email address, or a platform's id of a person, a group or a department. */
export function isPersonReference(text: string): boolean {
  return /^([^@\s]+@[^@\s]+|feishu:(user|department|group):\S+|slack:(user|group):\S+)$/.test(text);
}
