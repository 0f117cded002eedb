import { createCipheriv, createDecipheriv, hkdfSync, randomBytes } from 'node:crypto';
import { existsSync, linkSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import type { Config } from '../config/config.js';
import { pathOf } from '../datasources/database-file.js';
import { randomId } from '../digest.js';
import { refusal } from './refusal.js';

type Keyed = Pick<Config, 'secretKey' | 'store'>;

const cipher = 'aes-256-gcm';

/** Encrypts a secret for the store. */
export function seal(config: Keyed, secret: string): string {
  const file = keyFileOf(config);
  if (!config.secretKey && file && !existsSync(file)) makeKeyFile(file);
  const [key] = keysOf(config);
  if (!key) throw refusal('no_key');
  const nonce = randomBytes(12);
  const encrypting = createCipheriv(cipher, key, nonce);
  const body = Buffer.concat([encrypting.update(secret), encrypting.final()]);
  return Buffer.concat([nonce, encrypting.getAuthTag(), body]).toString('base64url');
}

/** Nothing if it was sealed under a key that is gone, or has been tampered with. */
export function unseal(config: Keyed, sealed: string): string | undefined {
  const bytes = Buffer.from(sealed, 'base64url');
  for (const key of keysOf(config)) {
    try {
      const decrypting = createDecipheriv(cipher, key, bytes.subarray(0, 12), { authTagLength: 16 });
      decrypting.setAuthTag(bytes.subarray(12, 28));
      return Buffer.concat([decrypting.update(bytes.subarray(28)), decrypting.final()]).toString();
    } catch {
      // It may have been sealed under the key file, before the config had a key.
    }
  }
  return undefined;
}

export function canSeal(config: Keyed): boolean {
  return Boolean(config.secretKey ?? keyFileOf(config));
}

/** A MySQL store has none, since a file on one machine would be no use to the others. */
export function keyFileOf({ store }: Keyed): string | undefined {
  return store.startsWith('sqlite:') ? `${pathOf(store)}.key` : undefined;
}

function keysOf(config: Keyed): Buffer[] {
  const file = keyFileOf(config);
  return [config.secretKey, file && existsSync(file) && readFileSync(file, 'utf8').trim()].flatMap((material) =>
    material ? [Buffer.from(hkdfSync('sha256', material, '', 'tabletalk secrets', 32))] : [],
  );
}

/** A link lands whole and never replaces a file, so processes that race end with one key. */
function makeKeyFile(file: string): void {
  const draft = `${file}.${randomId()}`;
  writeFileSync(draft, randomBytes(32).toString('hex'), { mode: 0o600, flush: true });
  try {
    linkSync(draft, file);
  } catch (error) {
    if (!existsSync(file)) throw error;
  } finally {
    rmSync(draft);
  }
}
