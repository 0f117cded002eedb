import type { TopLevelSpec } from 'vega-lite';
import type { Language } from '../src/text/language.js';

/**
 * A card as plain data, the same on every platform. Every string in it is plain text of any length: each renderer
 * escapes it and shortens it to the limits of its platform.
 */
export interface Card {
  readonly language: Language;
  /** A progress card may be dropped near a rate limit. */
  readonly tone: 'answer' | 'progress' | 'question' | 'warning' | 'plain';
  readonly title?: string;
  readonly blocks: readonly CardBlock[];
  /** One line for notifications; on an answer, the headline. */
  readonly summary: string;
  /** Holds data that not everyone may see, so it must not be forwardable. */
  readonly restricted: boolean;
}

/** A card without its buttons. */
export type CardContent = Pick<Card, 'tone' | 'title' | 'summary' | 'blocks'>;

export type CardBlock =
  | HeadlineBlock
  | { readonly kind: 'text'; readonly text: string }
  | { readonly kind: 'fields'; readonly fields: readonly CardField[] }
  | { readonly kind: 'steps'; readonly steps: readonly CardStep[] }
  | { readonly kind: 'code'; readonly code: string }
  /** Links only to Tabletalk's own pages, never to a URL that came from the data. */
  | { readonly kind: 'link'; readonly label: string; readonly url: string }
  | ChartBlock
  | TableBlock
  | { readonly kind: 'notes'; readonly notes: readonly string[] }
  | CollapsibleBlock
  | { readonly kind: 'controls'; readonly controls: readonly (CardButton | CardMenu)[] }
  | InputBlock;

export interface HeadlineBlock {
  readonly kind: 'headline';
  /** Says what the value is: "Revenue", "Highest: East". */
  readonly label: string;
  readonly value: string;
  readonly change?: {
    readonly text: string;
    readonly direction: 'up' | 'down' | 'flat';
    /** The direction that is good news, if it is known. */
    readonly better?: 'higher' | 'lower';
  };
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

/** Collapsed by default. */
export interface CollapsibleBlock {
  readonly kind: 'collapsible';
  readonly title: string;
  readonly fields: readonly CardField[];
  readonly code?: string;
}

/** A text field. The typed text comes back as the click's `input`. A card has at most one. */
export interface InputBlock {
  readonly kind: 'input';
  readonly placeholder: string;
  readonly submit: CardButton;
}

export interface CardField {
  readonly label: string;
  readonly text: string;
}

export interface CardStep {
  readonly text: string;
  readonly state: 'waiting' | 'running' | 'done' | 'failed';
}

export interface CardButton {
  readonly kind: 'button';
  readonly label: string;
  /** At most 64 ASCII characters, unique in the card; it comes back as the click's `value`. */
  readonly value: string;
  readonly style?: 'primary' | 'danger';
}

export interface CardMenu {
  readonly kind: 'menu';
  readonly label: string;
  readonly options: readonly Pick<CardButton, 'label' | 'value'>[];
}
