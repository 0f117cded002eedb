import { type SetupWords, setupWords } from '../../../cards/wording/console-setup.js';
import { removeSetting, saveSetting } from '../../../src/admin/change-settings.js';
import { carriedField, type Draft, draftOf } from '../../../src/admin/draft.js';
import { faultsOf, refusal } from '../../../src/admin/refusal.js';
import { type Section, settingForms, type Values } from '../../../src/admin/setting-form.js';
import { isDeclared, keyOf, settingsIn } from '../../../src/admin/settings.js';
import { vetDraft } from '../../../src/admin/vet-draft.js';
import { type Field, type Filling, hidden, input, select, textArea } from './fields.js';
import { type Content, type Html, html } from './html.js';
import { address, backTo, type Call, type Handler, type Response, type View } from './page.js';
import { link, panel, tools } from './widgets.js';

type FieldName = keyof SetupWords['fields'];

/** Draws a setting's field by its name. */
export interface Draw {
  text(name: FieldName, more?: Partial<Field>): Html;
  prose(name: FieldName): Html;
  yaml(name: FieldName, placeholder: string): Html;
  secret(name: FieldName): Html;
  choice(name: FieldName, choices: Parameters<typeof select>[2]): Html;
}

export interface Editor {
  readonly section: Section;
  /** What a new one starts with. */
  readonly fresh?: Values;
  fields(draw: Draw, call: Call): Content;
}

/** The form that adds or changes a setting, and what it posts to. A form with `existing` changes the one so named. */
export function editorRoutes(editor: Editor): Record<'views' | 'actions', Record<string, Handler>> {
  const { section } = editor;

  async function edit(call: Call): Promise<View> {
    const { existing, name = existing ?? '' } = call.values;
    if (isDeclared(call.desk.workspace.declared(), { section, name })) throw refusal('in_file', undefined, name);
    const stored = existing ? await settingsIn(call.desk.store).get(keyOf({ section, name })) : undefined;
    if (existing && !stored) throw refusal('missing', undefined, name);
    const values = { ...(stored?.fields ?? editor.fresh), ...call.values, name };
    return formView(editor, { ...call, values }, Object.keys(stored?.sealed ?? {}), {});
  }

  const submit =
    (act: (call: Call, draft: Draft) => Promise<Response | undefined>): Handler =>
    async (call) => {
      const { existing, name = '' } = call.values;
      const draft = await draftOf(call.desk, { section, name: existing ?? name }, call.values, !existing);
      const again = (faults: Call['faults']): View => {
        const values = { ...draft.fields, name: draft.name, existing: existing ?? '' };
        const held = Object.keys({ ...draft.kept, ...draft.carried });
        return formView(editor, { ...call, values, faults }, held, draft.carried);
      };
      return act(call, draft).then(
        (response) => response ?? { ...again([]), done: 'passed' },
        (error: unknown) => again(faultsOf(error)),
      );
    };

  return {
    views: { edit },
    actions: {
      try: submit(async ({ desk }, draft) => void (await vetDraft(desk, draft))),
      save: submit(async ({ desk, standing }, draft) => {
        await saveSetting(desk, standing, draft);
        return backTo(section, 'saved');
      }),
      async remove({ desk, standing, values: { name = '' } }) {
        await removeSetting(desk, standing, { section, name });
        return backTo(section, 'removed');
      },
    },
  };
}

export function drawing(form: Filling, held: readonly string[], readonly?: boolean): Draw {
  const words = setupWords[form.language];
  const field = (name: FieldName): Field => {
    const [label = '', hint] = words.fields[name];
    return { name, label, hint, readonly };
  };
  return {
    text: (name, more) => input(form, { ...field(name), ...more }),
    prose: (name) => textArea(form, field(name)),
    yaml: (name, placeholder) =>
      textArea(form, { ...field(name), code: true, placeholder: readonly ? '' : placeholder }),
    secret: (name) =>
      input(form, { ...field(name), type: 'password', placeholder: held.includes(name) ? words.kept : '' }),
    choice: (name, choices) => select(form, field(name), choices),
  };
}

function formView({ section, fields }: Editor, call: Call, held: readonly string[], carried: Values): View {
  const { words, values, faults } = call;
  const { existing } = values;
  const draw = drawing(call, held);
  const sealed = settingForms[section].secrets.map((field) => [carriedField(field), carried[field]]);
  const form = html`<form class="stack" method="post" action="${address(`${section}/save`)}">
    ${hidden({ existing, ...Object.fromEntries(sealed) })}
    ${draw.text('name', { required: true, readonly: Boolean(existing) || section === 'models' })}
    ${fields(draw, call)}
    ${tools(
      html`<button class="primary">${words.save}</button>`,
      section !== 'bots' && html`<button formaction="${address(`${section}/try`)}">${words.test}</button>`,
      link(words.cancel, section, {}, 'button'),
    )}
  </form>`;
  return { title: existing || setupWords[call.language].adding[section], body: panel('', form), faults };
}
