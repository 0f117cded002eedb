import type { Person } from './person.js';

export interface ChatMembers {
  /** Person ids; no bots. */
  readonly members: readonly string[];
  /** Whether a guest or someone from another organisation can read the chat. */
  readonly hasOutsiders: boolean;
  /** Whether people who are not members can read it too, as in a public Slack channel. */
  readonly open: boolean;
}

/** A chat platform's user directory. A lookup that fails or is incomplete rejects. */
export interface Directory {
  person(id: string): Promise<Person>;
  chat(chatId: string): Promise<ChatMembers>;
  /**
   * The person ids for an email address, a department (with its sub-departments) or a user group. Empty if the
   * reference belongs to another platform.
   */
  resolveReference(reference: string): Promise<readonly string[]>;
  /** Whether an account with this email address has been deactivated. */
  hasDeactivated?(email: string): Promise<boolean>;
}
