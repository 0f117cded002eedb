import { consoleGuideWords, type GuideStepName } from '../../../../../cards/wording/web/console-guide.js';
import { hiddenFields } from '../../form-fields.js';
import { type Html, type HtmlContent, html } from '../../html.js';
import { type ConsolePageContext, type ConsoleQueryParams, type ConsoleRedirect, consoleUrl } from '../../page.js';
import { consoleLink } from '../../widgets.js';

/** What the guide is working on. It is carried in the address, so the guide stores nothing of its own. */
export interface GuidePlace {
  readonly step: GuideStepName;
  readonly datasource?: string;
  readonly agent?: string;
}

/** A form that comes back to the same step if it is refused. */
export function guideForm(action: string, place: GuidePlace & ConsoleQueryParams, fields: HtmlContent): Html {
  return html`<form class="stack" method="post" action="${consoleUrl(`start/${action}`)}">${hiddenFields(place)}${fields}</form>`;
}

export function goToStep(query: GuidePlace & ConsoleQueryParams): ConsoleRedirect {
  return { redirect: consoleUrl('start', query) };
}

export function nextStepLink({ language }: ConsolePageContext, place: GuidePlace, isDone: boolean): Html {
  const { next, skip } = consoleGuideWords[language];
  return consoleLink(isDone ? next : skip, 'start', { ...place }, isDone ? 'button primary' : 'button');
}
