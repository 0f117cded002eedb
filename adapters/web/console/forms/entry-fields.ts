import type { ConsoleFormWords } from '../../../../cards/wording/web/console-forms.js';
import { type ConsoleFormField, fieldFaults, inputField, selectField, textAreaField } from '../form-fields.js';
import { type Html, type HtmlContent, html } from '../html.js';
import { readPairRows } from './entry-codecs.js';
import type { EntryFormContext } from './entry-form.js';

type FieldWording = keyof ConsoleFormWords['fields'];
type FieldChoices = Parameters<typeof selectField>[2];

/** Renders the fields of an entry's form. A field is named by its wording: `metric.sql` is the field `sql`. */
export interface EntryFieldRenderer {
  text(wording: FieldWording, more?: Partial<Parameters<typeof inputField>[1]>): Html;
  note(wording: FieldWording): Html;
  sql(wording: FieldWording, placeholder: string, picker?: HtmlContent): Html;
  choice(wording: FieldWording, choices: FieldChoices, blank?: string): Html;
  list(wording: FieldWording, suggestions?: readonly string[]): Html;
  ticks(wording: FieldWording, choices: readonly (readonly [name: string, label: string])[]): Html;
  /** Rows of a key and a value. */
  pairs(wording: FieldWording, labels: readonly string[], suggestions?: readonly string[], picker?: HtmlContent): Html;
}

/** A browser becomes slow with many more. */
const maxSuggestions = 5000;

export function createEntryFieldRenderer(context: EntryFormContext): EntryFieldRenderer {
  const { formWords, values } = context;
  const field = (wording: FieldWording): ConsoleFormField => {
    const [label = '', hint] = formWords.fields[wording];
    return { name: wording.replace(/.*\./, ''), label, hint };
  };
  const group = ({ name, label, hint }: ConsoleFormField, body: HtmlContent): Html =>
    html`<fieldset class="field"><legend>${label}</legend>${body}${fieldFaults(context, name)}${hint && html`<small>${hint}</small>`}</fieldset>`;
  return {
    text: (wording, more) => inputField(context, { ...field(wording), ...more }),
    note: (wording) => textAreaField(context, field(wording)),
    sql: (wording, placeholder, picker) =>
      html`<div class="sql">${textAreaField(context, { ...field(wording), code: true, placeholder })}${picker}</div>`,
    choice: (wording, choices, blank) =>
      selectField(context, field(wording), blank === undefined ? choices : [['', blank], ...choices]),
    list(wording, suggestions = []) {
      const { name } = field(wording);
      return html`<div data-list>${textAreaField(context, { ...field(wording), placeholder: formWords.addToList })}${suggestionList(name, suggestions)}</div>`;
    },
    ticks: (wording, choices) =>
      group(
        field(wording),
        choices.map(
          ([name, label]) =>
            html`<label class="tick"><input type="checkbox" name="${name}" value="yes" ${Boolean(values[name]) && 'checked'}>${label}</label>`,
        ),
      ),
    pairs(wording, [keyLabel, valueLabel], suggestions = [], picker) {
      const { name } = field(wording);
      const filled = readPairRows(name, values);
      const rows = [...filled, { row: (filled.at(-1)?.row ?? -1) + 1, key: '', value: '' }].map(
        ({ row, key, value }) => html`<div class="pair">
          <input name="${name}.${row}.key" value="${key}" list="${name}-list" autocomplete="off" placeholder="${keyLabel}" aria-label="${keyLabel}">
          <textarea name="${name}.${row}.value" rows="1" placeholder="${valueLabel}" aria-label="${valueLabel}">${value}</textarea>
        </div>`,
      );
      return group(field(wording), [html`<div data-pairs>${rows}</div>`, suggestionList(name, suggestions), picker]);
    },
  };
}

export function fieldRow(...fields: readonly HtmlContent[]): Html {
  return html`<div class="row">${fields}</div>`;
}

function suggestionList(name: string, suggestions: readonly string[]): Html {
  return html`<datalist id="${name}-list">${suggestions.slice(0, maxSuggestions).map((each) => html`<option value="${each}">`)}</datalist>`;
}
