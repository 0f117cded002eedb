import { consoleFormWords } from '../../../../cards/wording/web/console-forms.js';
import { editSetting } from '../../../../src/app/admin/edit-setting.js';
import { FormError, formError, isStaleError, toFormIssues } from '../../../../src/app/admin/form-error.js';
import type { FormValues } from '../../../../src/app/admin/setting-form.js';
import { findSettingTexts } from '../../../../src/app/admin/setting-texts.js';
import { editYaml } from '../../../../src/base/config-file/edit-yaml.js';
import type { YamlPath } from '../../../../src/base/config-file/splice-yaml.js';
import { Problem } from '../../../../src/base/problem.js';
import { type HtmlContent, html, htmlToString } from '../html.js';
import type { AgentSettingServices } from '../page.js';
import {
  type ConsoleDownload,
  type ConsoleHandler,
  type ConsolePageContext,
  type ConsoleResponse,
  redirectWithSuccess,
} from '../page.js';
import {
  applyEntryForm,
  type EntryForm,
  type EntryFormContext,
  entryRevision,
  entrySettingName,
  findEntry,
  showEntry,
  toEntryIssue,
  type YamlEntry,
} from './entry-form.js';
import { entryFormView, entryYaml } from './entry-view.js';
import { previewFaults } from './preview-parts.js';

type EntryHandlers = Record<string, ConsoleHandler<AgentSettingServices>>;
type EntryHandler = (form: EntryForm, context: EntryFormContext) => Promise<ConsoleResponse>;

/** Each form is at `PAGE/KIND`, and its actions are below that. */
export function entryFormRoutes(forms: readonly EntryForm[]): Record<'views' | 'actions', EntryHandlers> {
  const routes = (handlers: Readonly<Record<string, EntryHandler>>): EntryHandlers =>
    Object.fromEntries(
      forms.flatMap((form) =>
        Object.entries(handlers).map(([suffix, handle]) => [
          form.kind + suffix,
          (services: AgentSettingServices, context: ConsolePageContext) =>
            handle(form, {
              ...context,
              services,
              formWords: consoleFormWords[context.language],
              isNew: context.values.revision === entryRevision(undefined),
              readsValues: handle === pickers,
            }),
        ]),
      ),
    );
  return {
    views: routes({ '': open }),
    actions: routes({ '/save': save, '/remove': remove, '/pickers': pickers, '/preview': preview }),
  };
}

async function open(form: EntryForm, context: EntryFormContext): Promise<ConsoleResponse> {
  const stored = await readStoredEntry(form, context);
  const values = { ...showEntry(form, stored.value), ...context.values, revision: entryRevision(stored.value) };
  return entryFormView(form, { ...context, values, isNew: stored.value === undefined }, stored);
}

async function save(form: EntryForm, context: EntryFormContext): Promise<ConsoleResponse> {
  const { values } = context;
  let path: YamlPath = [];
  try {
    await changeEntry(form, context, (entry) => {
      path = entry.path;
      return applyEntryForm(form, entry, values).text;
    });
    return redirectWithSuccess(form.page, 'saved', { agent: values.agent });
  } catch (error) {
    const stored = await readStoredEntry(form, context);
    if (!isStaleError(error)) {
      const faults = toFormIssues(error).map((issue) => toEntryIssue(form, path, issue));
      return entryFormView(form, { ...context, faults }, stored);
    }
    // The form now carries the stored revision, so the next save replaces what the admin has been shown.
    const isNew = stored.value === undefined;
    const faults = [{ reason: isNew ? 'stale_save_deleted' : 'stale_save' } as const];
    const revision = entryRevision(stored.value);
    return entryFormView(form, { ...context, isNew, faults, values: { ...values, revision } }, stored);
  }
}

async function remove(form: EntryForm, context: EntryFormContext): Promise<ConsoleResponse> {
  await changeEntry(form, context, ({ text, path }) => editYaml(text, [{ path, value: undefined }])).catch(
    (error: unknown) => {
      throw isStaleError(error)
        ? error
        : new FormError(toFormIssues(error).map(({ field: _field, ...issue }) => issue));
    },
  );
  return redirectWithSuccess(form.page, 'removed', { agent: context.values.agent });
}

async function pickers(form: EntryForm, context: EntryFormContext): Promise<ConsoleResponse> {
  return fragment(await form.fields(context));
}

async function preview(form: EntryForm, context: EntryFormContext): Promise<ConsoleResponse> {
  const stored = await readStoredEntry(form, context);
  try {
    const edited = applyEntryForm(form, stored, context.values);
    const yaml = html`<details class="fold"><summary>YAML</summary>${entryYaml(edited)}</details>`;
    return fragment([await form.preview?.(context, edited), yaml]);
  } catch (error) {
    return fragment(
      previewFaults(
        context,
        toFormIssues(error, form.field).map((issue) => toEntryIssue(form, stored.path, issue)),
      ),
    );
  }
}

/** Refuses if the entry is no longer the one that the form was opened at. */
function changeEntry(form: EntryForm, context: EntryFormContext, write: (entry: YamlEntry) => string): Promise<void> {
  const { services, role, values, isNew } = context;
  const settingName = entrySettingName(form, values);
  return editSetting(services, role, settingName, (fields): FormValues => {
    if (!fields && settingName.section === 'agents') throw formError('missing', undefined, settingName.name);
    const entry = findEntry(form, fields, values);
    if (entryRevision(entry.value) !== values.revision)
      throw isNew && form.kind !== 'table' ? formError('taken', 'key', values.key) : new Problem('changed_meanwhile');
    return { ...fields, [form.field]: write(entry), confirmed: values.confirmed ?? '' };
  });
}

async function readStoredEntry(
  form: EntryForm,
  { services, values }: EntryFormContext,
): Promise<YamlEntry & { readonly isInFile: boolean }> {
  const texts = await findSettingTexts(services, entrySettingName(form, values));
  return { ...findEntry(form, texts?.fields, values), isInFile: Boolean(texts?.isInFile) };
}

function fragment(content: HtmlContent): ConsoleDownload {
  return { type: 'text/html; charset=utf-8', bytes: Buffer.from(htmlToString(content)) };
}
