import { hash, randomBytes } from 'node:crypto';
import { z } from 'zod';
import { digest } from '../base/digest.js';
import { Problem } from '../base/problem.js';
import type { Store } from '../store/store.js';

const newApiKeySchema = z.object({
  name: z.string().trim().min(1, 'Give the key a name.').max(64, 'A key’s name may be 64 characters long.'),
  person: z
    .string()
    .trim()
    .toLowerCase()
    .pipe(z.email('Give the email address of the person that the key acts as.').max(254)),
  /** If omitted, the key can use every agent, with the grants of its person. */
  agents: z.array(z.string()).min(1, 'Choose at least one agent, or leave the list out for all.').optional(),
});

interface ApiKey extends Readonly<z.output<typeof newApiKeySchema>> {
  /** Also the start of the key, after `tt_`, so that people can tell which key they hold. */
  readonly id: string;
  readonly createdAt: number;
}

interface ApiKeys {
  /** Returns the key only this once. Only its hash is stored. */
  create(input: z.input<typeof newApiKeySchema>): Promise<ApiKey & { readonly key: string }>;
  list(): Promise<ApiKey[]>;
  /** False if there was none. It takes effect in every process at once. */
  revoke(id: string): Promise<boolean>;
  verify(key: string): Promise<ApiKey | undefined>;
}

export function openApiKeys(store: Store, now: () => number = Date.now): ApiKeys {
  const records = store.records<{ about: ApiKey; hash: string }>('api-key');
  return {
    async create(input) {
      const { data, error } = newApiKeySchema.safeParse(input);
      if (error) throw new Problem('bad_request', error.issues.map(({ message }) => message).join(' '));
      const about = { ...data, id: digest(data.name.toLowerCase()).slice(0, 12), createdAt: now() };
      // A key has 256 random bits and cannot be guessed, so a fast hash is as safe as a slow one.
      const key = `tt_${about.id}_${randomBytes(32).toString('base64url')}`;
      if (!(await records.create(about.id, { about, hash: hash('sha256', key) })))
        throw new Problem('bad_request', `There is already a key named "${data.name}".`);
      return { ...about, key };
    },
    list: async () =>
      [...(await records.all()).values()].map(({ about }) => about).sort((a, b) => a.createdAt - b.createdAt),
    revoke: (id) => records.remove(id),
    async verify(key) {
      const id = /^tt_([0-9a-f]{12})_/.exec(key)?.[1];
      const stored = id === undefined ? undefined : await records.get(id);
      return stored?.hash === hash('sha256', key) ? stored.about : undefined;
    },
  };
}
