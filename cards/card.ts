import type { TopLevelSpec } from 'vega-lite';
import type { Language } from '../src/language.js';

/**
 * A card as plain data, the same for every surface. Every string in it is plain text of any length:
 * a renderer escapes it and fits it to its surface's limits.
 */
export interface Card {
  readonly language: Language;
  /** A progress card may be dropped near a rate limit. */
  readonly tone: 'answer' | 'progress' | 'question' | 'warning' | 'plain';
  readonly title?: string;
  readonly blocks: readonly Block[];
  /** One line for notifications; on an answer, the headline. */
  readonly summary: string;
  /** Holds data that not everyone may see, so it must not be forwardable. */
  readonly restricted: boolean;
}

export type Block =
  | HeadlineBlock
  | { readonly kind: 'text'; readonly text: string }
  | { readonly kind: 'fields'; readonly fields: readonly Field[] }
  | { readonly kind: 'steps'; readonly steps: readonly Step[] }
  | { readonly kind: 'code'; readonly code: string }
  /** To one of our own pages, never to an address from the data. */
  | { readonly kind: 'link'; readonly label: string; readonly url: string }
  | ChartBlock
  | TableBlock
  | { readonly kind: 'notes'; readonly notes: readonly string[] }
  | FoldBlock
  | { readonly kind: 'controls'; readonly controls: readonly (Button | Menu)[] }
  | InputBlock;

export interface HeadlineBlock {
  readonly kind: 'headline';
  /** What the figure is: "Revenue", "Highest: East". */
  readonly label: string;
  readonly value: string;
  readonly change?: { readonly text: string; readonly direction: 'up' | 'down' | 'flat' };
}

export interface ChartBlock {
  readonly kind: 'chart';
  readonly spec: TopLevelSpec;
  readonly alt: string;
}

export interface TableBlock {
  readonly kind: 'table';
  readonly columns: readonly { readonly label: string; readonly align: 'left' | 'right' }[];
  readonly rows: readonly (readonly string[])[];
  /** "First 10 of 31 rows". */
  readonly caption?: string;
}

/** Closed until someone opens it. */
export interface FoldBlock {
  readonly kind: 'fold';
  readonly title: string;
  readonly fields: readonly Field[];
  readonly code?: string;
}

/** A text field; its content comes back as the click's `input`. At most one to a card. */
export interface InputBlock {
  readonly kind: 'input';
  readonly placeholder: string;
  readonly submit: Button;
}

export interface Field {
  readonly label: string;
  readonly text: string;
}

export interface Step {
  readonly text: string;
  readonly state: 'waiting' | 'running' | 'done' | 'failed';
}

export interface Button {
  readonly kind: 'button';
  readonly label: string;
  /** At most 64 ASCII characters, unique in the card; it comes back as the click's `value`. */
  readonly value: string;
  readonly style?: 'primary' | 'danger';
}

export interface Menu {
  readonly kind: 'menu';
  readonly label: string;
  readonly options: readonly Pick<Button, 'label' | 'value'>[];
}
