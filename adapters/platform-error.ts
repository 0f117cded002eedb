type Failure =
  /** The platform does not know the bot's credentials. */
  | 'credentials'
  /** It will not take the message in this form. */
  | 'refused'
  /** Its filter for personal data stopped the message. */
  | 'filtered'
  /** Anything else; the call may or may not have taken effect. */
  | 'failed';

/** Stands in for the SDKs' errors, which carry whole requests: its message holds no secret and no content. */
export class PlatformError extends Error {
  override readonly name = 'PlatformError';
  readonly #platformMessage: string;

  constructor(
    readonly failure: Failure,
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

/** The call was turned away untouched, and may be repeated after `waitMs`. */
export class RateLimited extends Error {
  override readonly name = 'RateLimited';

  constructor(
    readonly waitMs: number,
    readonly scope: 'narrowest' | 'widest',
  ) {
    super(`Rate limited for ${Math.ceil(waitMs / 1000)} s`);
  }
}

export function failedWith(error: unknown, failure: Failure): error is PlatformError {
  return error instanceof PlatformError && error.failure === failure;
}

export function hasCode(error: unknown, ...codes: readonly string[]): boolean {
  return error instanceof PlatformError && codes.includes(error.code);
}
