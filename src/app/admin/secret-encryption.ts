import { createCipheriv, createDecipheriv, hkdfSync, randomBytes } from 'node:crypto';
import { existsSync, linkSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { randomId } from '../../base/digest.js';
import { filePathFromUrl } from '../../datasources/connection/database-file.js';
import type { Config } from '../config/config.js';
import { formError } from './form-error.js';

type EncryptionConfig = Pick<Config, 'secretKey' | 'store'>;

const cipher = 'aes-256-gcm';

/** Encrypts a secret for the store. */
export function encryptSecret(config: EncryptionConfig, secret: string): string {
  const file = keyFilePath(config);
  if (!config.secretKey && file && !existsSync(file)) createKeyFile(file);
  const [key] = loadKeys(config);
  if (!key) throw formError('no_key');
  const nonce = randomBytes(12);
  const encrypting = createCipheriv(cipher, key, nonce);
  const body = Buffer.concat([encrypting.update(secret), encrypting.final()]);
  return Buffer.concat([nonce, encrypting.getAuthTag(), body]).toString('base64url');
}

/** Returns undefined if the key is gone or the value has been tampered with. */
export function decryptSecret(config: EncryptionConfig, sealed: string): string | undefined {
  const bytes = Buffer.from(sealed, 'base64url');
  for (const key of loadKeys(config)) {
    try {
      const decrypting = createDecipheriv(cipher, key, bytes.subarray(0, 12), { authTagLength: 16 });
      decrypting.setAuthTag(bytes.subarray(12, 28));
      return Buffer.concat([decrypting.update(bytes.subarray(28)), decrypting.final()]).toString();
    } catch {
      // Try the next key: the value may have been encrypted with the key file, before the config had `secretKey`.
    }
  }
  return undefined;
}

export function canEncryptSecrets(config: EncryptionConfig): boolean {
  return Boolean(config.secretKey ?? keyFilePath(config));
}

/** A MySQL store has no key file, because other machines could not read it. */
export function keyFilePath({ store }: EncryptionConfig): string | undefined {
  return store.startsWith('sqlite:') ? `${filePathFromUrl(store)}.key` : undefined;
}

function loadKeys(config: EncryptionConfig): Buffer[] {
  const file = keyFilePath(config);
  return [config.secretKey, file && existsSync(file) && readFileSync(file, 'utf8').trim()].flatMap((material) =>
    material ? [Buffer.from(hkdfSync('sha256', material, '', 'tabletalk secrets', 32))] : [],
  );
}

/** A hard link is atomic and never replaces a file, so racing processes end up with the same key. */
function createKeyFile(file: string): void {
  const tempFile = `${file}.${randomId()}`;
  writeFileSync(tempFile, randomBytes(32).toString('hex'), { mode: 0o600, flush: true });
  try {
    linkSync(tempFile, file);
  } catch (error) {
    if (!existsSync(file)) throw error;
  } finally {
    rmSync(tempFile);
  }
}
