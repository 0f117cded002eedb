import { hash, randomBytes } from 'node:crypto';
import { z } from 'zod';
import { invalidInputProblem, schemaMessage } from '../base/config-file/schema-issue.js';
import { digest } from '../base/digest.js';
import { Problem } from '../base/problem.js';
import type { Store } from '../store/store.js';

const newApiKeySchema = z.object({
  name: z.string().trim().min(1, schemaMessage('key_name_missing')).max(64, schemaMessage('key_name_too_long')),
  person: z
    .string()
    .trim()
    .toLowerCase()
    .pipe(z.email(schemaMessage('key_person_invalid')).max(254)),
  /** If omitted, the key can use every agent, with the grants of its person. A stored empty list allows none. */
  agents: z.array(z.string()).min(1, schemaMessage('key_agents_empty')).optional(),
});

interface ApiKey extends Readonly<z.output<typeof newApiKeySchema>> {
  /** Also the start of the key, after `tt_`, so that people can tell which key they hold. */
  readonly id: string;
  readonly createdAt: number;
}

interface ApiKeys {
  /** Returns the key only this once. Only its hash is stored. */
  create(input: z.input<typeof newApiKeySchema>): Promise<ApiKey & { readonly key: string }>;
  list(): Promise<(ApiKey & { readonly revision: string })[]>;
  /** False if there was none at this revision. It takes effect in every process at once. */
  revoke(id: string, revision: string): Promise<boolean>;
  /** Takes an agent off a key's list. */
  removeAgent(id: string, agent: string): Promise<void>;
  verify(key: string): Promise<ApiKey | undefined>;
}

export function openApiKeys(store: Store, now: () => number = Date.now): ApiKeys {
  const records = store.records<{ about: ApiKey; hash: string }>('api-key');
  return {
    async create(input) {
      const { data, error } = newApiKeySchema.safeParse(input);
      if (error) throw invalidInputProblem(error);
      const about = { ...data, id: digest(data.name.toLowerCase()).slice(0, 12), createdAt: now() };
      // A key has 256 random bits and cannot be guessed, so a fast hash is as safe as a slow one.
      const key = `tt_${about.id}_${randomBytes(32).toString('base64url')}`;
      if (!(await records.create(about.id, { about, hash: hash('sha256', key) })))
        throw new Problem('key_name_taken', { name: data.name });
      return { ...about, key };
    },
    list: async () =>
      [...(await records.allVersioned()).values()]
        .map(({ value, revision }) => ({ ...value.about, revision }))
        .sort((a, b) => a.createdAt - b.createdAt),
    revoke: (id, revision) => records.removeUnchanged(id, revision),
    async removeAgent(id, agent) {
      const stored = await records.getVersioned(id);
      if (!stored) return;
      const { about } = stored.value;
      const changed = { ...stored.value, about: { ...about, agents: about.agents?.filter((name) => name !== agent) } };
      // A plain write could bring back a key that was revoked a moment ago.
      if (!(await records.replace(id, changed, stored.revision))) throw new Problem('changed_meanwhile');
    },
    async verify(key) {
      const id = /^tt_([0-9a-f]{12})_/.exec(key)?.[1];
      const stored = id === undefined ? undefined : await records.get(id);
      return stored?.hash === hash('sha256', key) ? stored.about : undefined;
    },
  };
}
