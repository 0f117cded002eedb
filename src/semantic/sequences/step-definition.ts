import type { SequenceStep } from '../model.js';

/** A step as "how it was computed" lists it. */
export function stepDefinition({ names, who, filter }: SequenceStep): { names: readonly string[]; sql: string } {
  return { names, sql: [`${who.table}.${who.column}`, filter].filter(Boolean).join(' where ') };
}
