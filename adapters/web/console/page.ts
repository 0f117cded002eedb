import type { TopLevelSpec } from 'vega-lite';
import type { ConsoleWords } from '../../../cards/wording/console.js';
import type { Fault } from '../../../src/admin/refusal.js';
import type { Values } from '../../../src/admin/setting-form.js';
import type { Standing } from '../../../src/admin/standing.js';
import type { Desk } from '../../../src/conversation/desk.js';
import type { Language } from '../../../src/language.js';
import type { Hosts } from '../../hosts.js';
import type { Html } from './html.js';

export type PageName = keyof ConsoleWords['pages'];

/** One entry of the menu, with the routes below it. */
export interface Page {
  readonly name: PageName;
  readonly group: keyof ConsoleWords['groups'];
  /** Approvers may use it too, for their own agents. */
  readonly forApprovers?: boolean;
  /** How many things wait there. */
  waiting?(call: Call): Promise<number>;
  show(call: Call): Promise<View>;
  readonly views?: Readonly<Record<string, Handler>>;
  /** An action that throws a `Problem` is answered by `show`, with what was typed and its faults. */
  readonly actions?: Readonly<Record<string, Handler>>;
}

export type Handler = (call: Call) => Promise<Response>;

/** A request from someone who is signed in. */
export interface Call {
  readonly desk: Desk;
  readonly hosts: Pick<Hosts, 'connected'>;
  readonly rasterize: (spec: TopLevelSpec) => Promise<Buffer>;
  readonly standing: Standing;
  readonly language: Language;
  readonly words: ConsoleWords;
  /** The query, and over it the posted form. Empty fields are left out. */
  readonly values: Values;
  readonly upload?: { readonly name: string; readonly bytes: Buffer };
  readonly faults: readonly Fault[];
}

export type Response = View | Redirect | Download;

export interface View {
  /** Left out, the page's own. */
  readonly title?: string;
  /** Buttons beside the title. */
  readonly tools?: Html;
  readonly body: Html;
  readonly done?: Done;
  readonly faults?: readonly Fault[];
}

export interface Redirect {
  readonly redirect: string;
}

export interface Download {
  readonly type: string;
  readonly bytes: Buffer;
  /** Left out, it is shown in place. */
  readonly name?: string;
}

export type Done = keyof ConsoleWords['done'];
export type Query = Readonly<Record<string, string | number | undefined>>;

export function address(path: string, query: Query = {}): string {
  const search = new URLSearchParams(
    Object.entries(query).flatMap(([key, value]) => (value ? [[key, `${value}`]] : [])),
  );
  return `/console/${path}${search.size > 0 ? `?${search}` : ''}`;
}

export function backTo(path: string, done: Done, query?: Query): Redirect {
  return { redirect: address(path, { ...query, done }) };
}
