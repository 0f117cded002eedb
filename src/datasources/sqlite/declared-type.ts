import type { ValueType } from '../../sql/result.js';
import { nativeTypeToValueType } from '../values.js';

/** SQLite takes any words as a type, and stores numbers in those that its affinity rules match. */
export function declaredValueType(declared: string): ValueType {
  const name = declared.toLowerCase();
  const type = nativeTypeToValueType(name);
  return type === 'text' && /^bit$|int(eger)?\b(?<!point)|real|floa|doub/.test(name) ? 'number' : type;
}
