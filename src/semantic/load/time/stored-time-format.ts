import type { TimeColumn } from '../../model.js';

type TimeStorage = TimeColumn['storage'];

/** The numeric formats cannot be confused: the epochs cover 1973 to 2286, when seconds never have eight digits. */
const storagePatterns: readonly (readonly [TimeStorage, RegExp])[] = [
  ['yyyymmdd', /^[129]\d{3}(0[1-9]|1[0-2])(0[1-9]|[12]\d|3[01])$/],
  ['yyyymm', /^(19|2\d|99)\d\d(0[1-9]|1[0-2])$/],
  ['month', /^\d{4}-(0[1-9]|1[0-2])$/],
  ['epoch', /^\d{9,10}(\.\d+)?$/],
  ['epoch_ms', /^\d{12,13}(\.\d+)?$/],
  ['date', /^\d{4}-\d\d-\d\d$/],
  ['text', /^\d{4}-\d\d-\d\d([ T]\d\d:\d\d(:\d\d(\.\d+)?)?)?$/],
  ['zoned_text', /^\d{4}-\d\d-\d\d[ T]\d\d:\d\d:\d\d(\.\d+)?(Z| ?[+-]\d\d:\d\d)$/],
];

/** What a storage can also read, though such values would not be enough to choose it. */
const alsoReadable: Partial<Record<TimeStorage, RegExp>> = {
  epoch: /^-?\d{1,10}(\.\d+)?$/,
  epoch_ms: /^-?\d{1,13}(\.\d+)?$/,
  yyyymmdd: /^\d{8}\.0+$/,
  yyyymm: /^\d{6}\.0+$/,
  date: /^\d{4}-\d\d-\d\d[ T]00:00(:00(\.0+)?)?(Z| ?[+-]\d\d(:?\d\d)?)?$/,
  zoned_text: /^\d{4}-\d\d-\d\d[ T]\d\d:\d\d(:\d\d(\.\d+)?)?(Z| ?[+-]\d\d(:?\d\d)?)$/,
};

/** 2026030108 and 202603010800 have the length of epochs, from 2030 on. */
const compactDateTimePattern = /^(19|20)\d\d(0[1-9]|1[0-2])(0[1-9]|[12]\d|3[01])([01]\d|2[0-3])([0-5]\d)?$/;

/** The one storage that all the values are written in. */
export function storageOfValues(values: readonly string[]): TimeStorage {
  const [storage = 'unknown'] = storagePatterns.find(([, form]) => values.every((value) => form.test(value))) ?? [];
  return storage.startsWith('epoch') && values.every((value) => compactDateTimePattern.test(value))
    ? 'unknown'
    : storage;
}

/** A run of nines, or the last day of 9999 in seconds, stands for "never" in any storage. */
export function isPlaceholderTime(value: string): boolean {
  return /^(9+|2534\d{8})$/.test(value);
}

/** Whether a value is plainly in another storage, or most cannot be read in this one. A stray value is let through. */
export function contradictsStorage(values: readonly string[], storage: TimeStorage): boolean {
  const own = storagePatterns.find(([name]) => name === storage)?.[1];
  const others = values.filter((value) => !own?.test(value) && !isPlaceholderTime(value));
  const unreadable = others.filter((value) => !alsoReadable[storage]?.test(value));
  // Any small number is an epoch close to 1970, so being readable does not clear it.
  const suspects = storage.startsWith('epoch') ? others : unreadable;
  return unreadable.length > values.length / 2 || suspects.some((value) => storageOfValues([value]) !== 'unknown');
}
