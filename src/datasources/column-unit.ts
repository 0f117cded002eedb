import type { Column } from './schema.js';

const percent = 'Unit: %, stored as a fraction (0.12 is 12%)';

/** A comment carries the unit that a file's cells had to all who read the schema, the model among them. */
export function unitComment(unit: string): string {
  return unit === '%' ? percent : `Unit: ${unit}`;
}

export function unitOf({ comment = '' }: Column): string | undefined {
  return comment === percent ? '%' : /^Unit: ([^\s%]{1,8})$/.exec(comment)?.[1];
}
