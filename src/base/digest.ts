import { hash, randomBytes, timingSafeEqual } from 'node:crypto';

/** A 32-character key for any JSON values. */
export function digest(...parts: readonly unknown[]): string {
  return hash('sha256', JSON.stringify(parts)).slice(0, 32);
}

/** 32 random hex digits that cannot be guessed. A trace id has the same format. */
export function randomId(): string {
  return randomBytes(16).toString('hex');
}

/** Compares in constant time. Hashing first hides the secret's length too. */
export function timingSafeEquals(given: string | null | undefined, secret: string): boolean {
  return timingSafeEqual(Buffer.from(digest(given)), Buffer.from(digest(secret)));
}
