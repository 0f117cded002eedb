import type { Column } from '../sql/schema.js';

const percentComment = 'Unit: %, stored as a fraction (0.12 is 12%)';

/**
 * The unit of an imported column is stored as its comment, so that every reader of the schema, including the model,
 * sees it.
 */
export function unitComment(unit: string): string {
  return unit === '%' ? percentComment : `Unit: ${unit}`;
}

export function parseColumnUnit({ comment = '' }: Column): string | undefined {
  return comment === percentComment ? '%' : /^Unit: ([^\s%]{1,8})$/.exec(comment)?.[1];
}
