import type { ValueType } from '../../results/result.js';
import { valueTypeOf } from '../values.js';

/** SQLite takes any words as a type, and stores numbers in those that its affinity rules match. */
export function declaredType(declared: string): ValueType {
  const name = declared.toLowerCase();
  const type = valueTypeOf(name);
  return type === 'text' && /^bit$|int(eger)?\b(?<!point)|real|floa|doub/.test(name) ? 'number' : type;
}
