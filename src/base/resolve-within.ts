/** The promise's value, or undefined if it takes longer than `ms`. The promise is not cancelled. */
export function resolveWithin<T>(ms: number, promise: Promise<T>): Promise<T | undefined> {
  return new Promise((resolve, reject) => {
    const timer = setTimeout(resolve, ms, undefined);
    promise.then(resolve, reject).finally(() => clearTimeout(timer));
  });
}
