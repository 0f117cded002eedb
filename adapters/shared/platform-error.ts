type PlatformFailureKind =
  /** The platform does not know the bot's credentials. */
  | 'credentials'
  /** The app has no released version with a bot. */
  | 'not_released'
  /** The platform rejects the message in this format. */
  | 'refused'
  /** Its filter for personal data stopped the message. */
  | 'filtered'
  /** Anything else; the call may or may not have taken effect. */
  | 'failed';

/** Replaces the SDKs' errors, which contain whole requests. Its message contains no secrets and no message content. */
export class PlatformError extends Error {
  override readonly name = 'PlatformError';
  readonly #platformMessage: string;

  constructor(
    readonly failure: PlatformFailureKind,
    /** The platform's own name or number for the error. */
    readonly code: string,
    message: string,
    platformMessage: string = '',
  ) {
    super(message);
    this.#platformMessage = platformMessage;
  }

  /** Why the platform refused a card, in its own words. They can quote the card, so they must not be logged. */
  platformMessage(): string {
    return this.#platformMessage;
  }
}

/** `keys` are the keys of the bot's config whose values the platform rejected. */
export class RejectedCredentialsError extends PlatformError {
  constructor(
    readonly keys: readonly string[],
    code: string,
    message: string,
  ) {
    super('credentials', code, message);
  }
}

export class MissingScopesError extends Error {
  constructor(
    readonly scopes: readonly string[],
    advice: string,
  ) {
    super(`The app lacks the scopes ${scopes.join(', ')}. ${advice}`);
  }
}

/** The call was rejected and had no effect. It may be retried after `waitMs`. */
export class PlatformRateLimitError extends Error {
  override readonly name = 'PlatformRateLimitError';

  constructor(
    readonly waitMs: number,
    readonly scope: 'narrowest' | 'widest',
  ) {
    super(`Rate limited for ${Math.ceil(waitMs / 1000)} s`);
  }
}

export function isPlatformFailure(error: unknown, failure: PlatformFailureKind): error is PlatformError {
  return error instanceof PlatformError && error.failure === failure;
}

export function hasPlatformCode(error: unknown, ...codes: readonly string[]): boolean {
  return error instanceof PlatformError && codes.includes(error.code);
}
