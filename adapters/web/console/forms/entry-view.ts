import type { ConsoleFormWords } from '../../../../cards/wording/web/console-forms.js';
import type { Agent } from '../../../../src/agent/agent.js';
import { hasIssue } from '../../../../src/app/admin/form-error.js';
import { blockYaml, blockYamlItem, isYamlMap } from '../../../../src/base/config-file/yaml-text.js';
import { confirmWarningField, hiddenFields } from '../form-fields.js';
import { type Html, type HtmlContent, html } from '../html.js';
import { type ConsoleView, consoleUrl } from '../page.js';
import { buttonRow, consoleLink, htmlCodeBlock, htmlPanel } from '../widgets.js';
import type { EntryForm, EntryFormContext, YamlEntry } from './entry-form.js';

export const formStyles = html`<link rel="stylesheet" href="/console/assets/console-forms.css">`;

export async function entryFormView(
  form: EntryForm,
  context: EntryFormContext,
  stored: YamlEntry & { readonly isInFile: boolean },
): Promise<ConsoleView> {
  const { words, formWords, values, faults, isNew } = context;
  const { agent, revision, key } = values;
  const address = consoleUrl(`${form.page}/${form.kind}`);
  const isStale = hasIssue(faults, 'stale_save');
  const shownKeys = Object.entries(form.codecs).map(([name, { path }]) => path?.[0] ?? name);
  const otherKeys =
    isYamlMap(stored.value) && !isNew ? Object.keys(stored.value).filter((each) => !shownKeys.includes(each)) : [];
  const fields = html`<form id="entry" class="stack" method="post" action="${address}/save" data-address="${address}"
      data-remove-label="${words.remove}">
    ${hiddenFields({ agent, revision })}
    ${await form.fields(context)}
    ${otherKeys.length > 0 && html`<small>${formWords.otherKeys(otherKeys.join(', '))}</small>`}
    ${confirmWarningField(context)}
    ${buttonRow(
      !stored.isInFile && html`<button class="primary">${isStale ? words.saveOver : words.save}</button>`,
      consoleLink(words.cancel, form.page, { agent }, 'button'),
    )}
  </form>`;
  const preview = html`<aside class="panel"><h3>${formWords.preview}</h3>
    <div id="preview" aria-live="polite" data-failed="${formWords.previewFailed}"></div></aside>`;
  const heading = formWords[isNew ? 'adding' : 'editing'][form.kind];
  return {
    title: [heading, !isNew && key, agent].filter(Boolean).join(' · '),
    parentQuery: { agent },
    faults,
    body: html`${formStyles}
      ${stored.isInFile && html`<p class="banner">${formWords.tryOnly}</p>`}
      ${form.field === 'semantic' && inferredModelWarning(formWords, await context.services.getAgent(agent ?? ''))}
      ${isStale && htmlPanel(words.storedNow, entryYaml(stored))}
      <div class="entry">${htmlPanel('', fields)}${preview}</div>
      <script type="module" src="/console/assets/entry-form.js"></script>`,
  };
}

/** An agent on files has inferred metrics only for as long as it has no semantic model of its own. */
export function inferredModelWarning({ inferred }: ConsoleFormWords, agent: Agent | undefined): HtmlContent {
  return (
    agent && !agent.config.semantic && agent.model.metrics.length > 0 && html`<p class="banner warn">${inferred}</p>`
  );
}

export function entryYaml({ path, value }: YamlEntry): Html {
  const key = path.at(-1);
  return htmlCodeBlock(key === undefined ? blockYaml(value) : blockYamlItem(key, value));
}
