import { problemCauseText } from '../../../cards/wording/problems/problem-text.js';
import { consoleFinanceWords } from '../../../cards/wording/web/console-finance.js';
import { FormError, type FormIssue, toFormIssues } from '../../../src/app/admin/form-error.js';
import type { Config } from '../../../src/app/config/config.js';
import { problemMessage } from '../../../src/base/problem.js';
import { type Html, type HtmlContent, html } from './html.js';
import type { ConsolePageContext, ConsoleQueryParams } from './page.js';

/** The values and errors that a form's fields are rendered from. */
export type ConsoleFormState = Pick<ConsolePageContext, 'values' | 'faults' | 'words' | 'language'>;

export interface ConsoleFormField {
  readonly name: string;
  readonly label: string;
  readonly hint?: string;
  readonly placeholder?: string;
  readonly required?: boolean;
  readonly readonly?: boolean;
}

export function inputField(
  form: ConsoleFormState,
  field: ConsoleFormField & { type?: string; suggestions?: readonly string[] },
): Html {
  const { name, type = 'text', suggestions } = field;
  const secret = type === 'password';
  const value = secret ? '' : form.values[name];
  const list =
    suggestions &&
    html`<datalist id="${name}-list">${suggestions.map((each) => html`<option value="${each}">`)}</datalist>`;
  return labelledField(
    form,
    field,
    html`<input type="${type}" value="${value}" autocomplete="${secret ? 'new-password' : 'off'}"
      ${list && html`list="${name}-list"`} ${fieldAttributes(form, field)}>${list}`,
  );
}

export function textAreaField(form: ConsoleFormState, field: ConsoleFormField & { code?: boolean }): Html {
  // Browsers drop the first newline after `<textarea>`. Add one, so that a leading newline in the text is kept.
  return labelledField(
    form,
    field,
    html`<textarea ${field.code && html`class="code" spellcheck="false" wrap="off"`} ${fieldAttributes(form, field)}>\n${form.values[field.name]}</textarea>`,
  );
}

/** A choice is a value, or a value and its label. */
export function selectField(
  form: ConsoleFormState,
  field: ConsoleFormField,
  choices: readonly (string | readonly [string, string])[],
): Html {
  const chosen = form.values[field.name] ?? '';
  const labels = new Map(choices.map((choice) => (typeof choice === 'string' ? [choice, choice] : choice)));
  // Keep a saved value that is no longer a choice. Otherwise the browser would silently select the first choice.
  if (chosen && !labels.has(chosen)) labels.set(chosen, chosen);
  const options = [...labels].map(
    ([value, label]) => html`<option value="${value}" ${value === chosen && 'selected'}>${label}</option>`,
  );
  return labelledField(
    form,
    field,
    html`<select ${field.readonly && 'disabled'} ${fieldAttributes(form, field)}>${options}</select>`,
  );
}

/** Chooses one agent, or all of them. */
export function anyAgentField(form: ConsoleFormState, { agents }: Config): Html {
  return selectField(form, { name: 'agent', label: form.words.agent }, [['', form.words.any], ...Object.keys(agents)]);
}

export function hiddenFields(values: ConsoleQueryParams): Html {
  return html`${Object.entries(values).map(([name, value]) => value && html`<input type="hidden" name="${name}" value="${value}">`)}`;
}

export function formErrorText(
  { words, language }: Pick<ConsoleFormState, 'words' | 'language'>,
  fault: FormIssue,
): string {
  if ('reason' in fault) return words.reasons[fault.reason](fault.subject ?? '');
  const { code, parameters } = fault.detail;
  // Someone who matched a figure in the console has never seen its key in the YAML.
  if (code === 'at_key' && /^checks\.\d+$/.test(String(parameters.path)))
    return consoleFinanceWords[language].breaksCheck(
      problemCauseText(problemMessage(parameters.cause as typeof fault.detail), language),
    );
  return problemCauseText(fault, language);
}

/** For a page that lacks the fields which the errors are about, and so shows them in its banner. */
export function withoutFields<T>(work: Promise<T>): Promise<T> {
  return work.catch((error: unknown) => {
    throw new FormError(toFormIssues(error).map((issue) => ({ ...issue, field: undefined })));
  });
}

function fieldAttributes(
  { faults }: ConsoleFormState,
  { name, placeholder, required, readonly }: ConsoleFormField,
): Html {
  const hasError = faults.some(({ field }) => field === name);
  return html`name="${name}" placeholder="${placeholder}" ${required && 'required'} ${readonly && 'readonly'}
    ${hasError && html`aria-invalid="true" autofocus`}`;
}

/** The mistakes in one field, each with its line if it has one. */
export function fieldFaults(form: ConsoleFormState, name: string): HtmlContent {
  const lines = form.values[name]?.split('\n') ?? [];
  return form.faults
    .filter(({ field }) => field === name)
    .map(
      (fault) =>
        html`<p class="fault" ${fault.line && html`data-line="${fault.line}"`}>${fault.line && html`<b>${form.words.line(fault.line)}</b> `}${formErrorText(form, fault)}
          ${fault.line && html`<code>${lines[fault.line - 1]?.trim()}</code>`}</p>`,
    );
}

/** Shown once a save has been held back by a warning. */
export function confirmWarningField({ faults, words }: ConsoleFormState): HtmlContent {
  return (
    faults.some(({ isWarning }) => isWarning) &&
    html`<label class="tick banner warn"><input type="checkbox" name="confirmed" value="yes">${words.saveAnyway}</label>`
  );
}

function labelledField(form: ConsoleFormState, { name, label, hint }: ConsoleFormField, control: HtmlContent): Html {
  return html`<div class="field"><label><span>${label}</span>${control}</label>${fieldFaults(form, name)}${hint && html`<small>${hint}</small>`}</div>`;
}
