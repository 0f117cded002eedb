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

/** A person with the config's groups worked out. */
export interface Identity extends Person {
  /** For each group they are in, the values of each attribute: several when a company table lists them more than once. */
  readonly groups: Readonly<Record<string, Readonly<Record<string, readonly string[]>>>>;
}
