import { hash, randomBytes } from 'node:crypto';

/** A 32-character key for any JSON values. */
export function digest(...parts: readonly unknown[]): string {
  return hash('sha256', JSON.stringify(parts)).slice(0, 32);
}

/** 32 random hex digits that cannot be guessed. A trace id has the same format. */
export function randomId(): string {
  return randomBytes(16).toString('hex');
}
