import type { ConsoleWords } from '../../../cards/wording/web/console.js';
import type { Agent } from '../../../src/agent/agent.js';
import type { SaveSettingServices } from '../../../src/app/admin/change-settings.js';
import type { ConsoleRole } from '../../../src/app/admin/console-role.js';
import type { FormIssue } from '../../../src/app/admin/form-error.js';
import type { FormValues } from '../../../src/app/admin/setting-form.js';
import type { Language } from '../../../src/text/language.js';
import type { Html } from './html.js';

export type ConsolePageName = keyof ConsoleWords['pages'];

/** One entry of the menu, with the routes below it. `Needs` is the services that its handlers use. */
export interface ConsolePage<Needs> {
  readonly name: ConsolePageName;
  readonly group: keyof ConsoleWords['groups'];
  /** Approvers may use it too, for their own agents. */
  readonly forApprovers?: boolean;
  /** The number of pending items, shown in the menu. */
  readonly pendingCount?: (services: Needs, context: ConsolePageContext) => Promise<number>;
  readonly show: (services: Needs, context: ConsolePageContext) => Promise<ConsoleView>;
  readonly views?: Readonly<Record<string, ConsoleHandler<Needs>>>;
  /** If an action throws a `Problem`, `show` renders the page again with the submitted values and the errors. */
  readonly actions?: Readonly<Record<string, ConsoleHandler<Needs>>>;
}

export type ConsoleHandler<Needs> = (services: Needs, context: ConsolePageContext) => Promise<ConsoleResponse>;

/** For the pages that open an agent and change its setting. */
export interface AgentSettingServices extends SaveSettingServices {
  readonly getAgent: (name: string) => Promise<Agent>;
}

/** A request from someone who is signed in. */
export interface ConsolePageContext {
  readonly role: ConsoleRole;
  readonly language: Language;
  readonly timezone: string;
  readonly words: ConsoleWords;
  /** Query parameters, overridden by the posted form's fields. Empty fields are omitted. */
  readonly values: FormValues;
  readonly upload?: { readonly name: string; readonly bytes: Buffer };
  readonly faults: readonly FormIssue[];
}

export type ConsoleResponse = ConsoleView | ConsoleRedirect | ConsoleDownload;

export interface ConsoleView {
  /** Defaults to the page's title. */
  readonly title?: string;
  /** For the link back to the page that it is part of. */
  readonly parentQuery?: ConsoleQueryParams;
  /** Buttons beside the title. */
  readonly tools?: Html;
  readonly body: Html;
  readonly done?: ConsoleSuccessKey;
  readonly faults?: readonly FormIssue[];
}

export interface ConsoleRedirect {
  readonly redirect: string;
}

export interface ConsoleDownload {
  readonly type: string;
  readonly bytes: Buffer;
  /** The download's file name. Without it, the browser shows the content inline. */
  readonly name?: string;
}

export type ConsoleSuccessKey = keyof ConsoleWords['done'];
export type ConsoleQueryParams = Readonly<Record<string, string | number | undefined>>;

export function consoleUrl(path: string, query: ConsoleQueryParams = {}): string {
  const search = new URLSearchParams(
    Object.entries(query).flatMap(([key, value]) => (value ? [[key, `${value}`]] : [])),
  );
  return `/console/${path}${search.size > 0 ? `?${search}` : ''}`;
}

export function redirectWithSuccess(
  path: string,
  done: ConsoleSuccessKey,
  query?: ConsoleQueryParams,
): ConsoleRedirect {
  return { redirect: consoleUrl(path, { ...query, done }) };
}
