import { type ConsoleSetupWords, consoleSetupWords } from '../../../cards/wording/web/console-setup.js';
import { type ConsoleFormField, type ConsoleFormState, inputField, selectField, textAreaField } from './form-fields.js';
import { type Html, html } from './html.js';

type SettingFieldName = keyof ConsoleSetupWords['fields'];

/** Renders a setting's form field by name. */
export interface SettingFieldRenderer {
  text(name: SettingFieldName, more?: Partial<ConsoleFormField>): Html;
  multiline(name: SettingFieldName): Html;
  yaml(name: SettingFieldName, placeholder: string): Html;
  secret(name: SettingFieldName): Html;
  choice(name: SettingFieldName, choices: Parameters<typeof selectField>[2]): Html;
}

export function createSettingFieldRenderer(
  form: ConsoleFormState,
  savedSecrets: readonly string[],
  readonly?: boolean,
): SettingFieldRenderer {
  const words = consoleSetupWords[form.language];
  const field = (name: SettingFieldName): ConsoleFormField => {
    const [label = '', hint] = words.fields[name];
    return { name, label, hint, readonly };
  };
  return {
    text: (name, more) => inputField(form, { ...field(name), ...more }),
    multiline: (name) => textAreaField(form, field(name)),
    yaml: (name, placeholder) =>
      html`<div data-yaml>${textAreaField(form, { ...field(name), code: true, placeholder: readonly ? '' : placeholder })}</div>`,
    secret: (name) =>
      inputField(form, {
        ...field(name),
        type: 'password',
        placeholder: savedSecrets.includes(name) ? words.secretKept : '',
      }),
    choice: (name, choices) => selectField(form, field(name), choices),
  };
}
