import { isDeepStrictEqual } from 'node:util';
import type { ConsoleFormWords } from '../../../../cards/wording/web/console-forms.js';
import { type FormIssue, formError } from '../../../../src/app/admin/form-error.js';
import type { FormValues } from '../../../../src/app/admin/setting-form.js';
import type { SettingName } from '../../../../src/app/admin/settings.js';
import { editYaml, valueAt, withValueAt, yamlContent } from '../../../../src/base/config-file/edit-yaml.js';
import type { YamlPath } from '../../../../src/base/config-file/splice-yaml.js';
import { digest } from '../../../../src/base/digest.js';
import { problemMessage } from '../../../../src/base/problem.js';
import type { HtmlContent } from '../html.js';
import type { AgentSettingServices, ConsolePageContext } from '../page.js';
import { type EntryCodec, readPairRows } from './entry-codecs.js';

export interface EntryFormContext extends ConsolePageContext {
  readonly services: AgentSettingServices;
  readonly formWords: ConsoleFormWords;
  readonly isNew: boolean;
  /** Only the page's script asks for stored values, so that a slow table never holds up a page. */
  readonly readsValues: boolean;
}

/** One entry of a setting's YAML: where it is, and the text that holds it. */
export interface YamlEntry {
  readonly text: string;
  readonly path: YamlPath;
  /** Undefined if there is no such entry. */
  readonly value: unknown;
}

/** A form over one entry of a setting's YAML. It writes only the values that were changed in it. */
export interface EntryForm {
  readonly kind: keyof ConsoleFormWords['adding'];
  readonly page: 'semantic' | 'access' | 'groups';
  readonly field: 'semantic' | 'access' | 'approval' | 'definition';
  /** What an empty field means, written out. */
  readonly textWhenEmpty?: string;
  readonly required: readonly string[];
  readonly codecs: Readonly<Record<string, EntryCodec>>;
  path(values: FormValues, content: unknown): YamlPath;
  /** The entry as the form shows it, with any defaults. */
  shown?(stored: unknown): unknown;
  /** Leaves out the fields that do not apply. */
  applicable?(values: FormValues): FormValues;
  fields(context: EntryFormContext): Promise<HtmlContent>;
  preview?(context: EntryFormContext, edited: YamlEntry): Promise<HtmlContent>;
}

/** Only the entry counts, so that admins who edit different entries do not get in each other's way. */
export function entryRevision(value: unknown): string {
  return value === undefined ? 'new' : digest(value);
}

export function entrySettingName({ page }: EntryForm, { agent = '', key = '' }: FormValues): SettingName {
  return page === 'groups' ? { section: 'groups', name: key } : { section: 'agents', name: agent };
}

export function findEntry(form: EntryForm, fields: FormValues | undefined, values: FormValues): YamlEntry {
  const text = fields?.[form.field] || (form.textWhenEmpty ?? '');
  const content = fields && yamlContent(text);
  const path = form.path(values, content);
  return { text, path, value: valueAt(content, path) };
}

export function showEntry({ codecs, shown }: EntryForm, stored: unknown): FormValues {
  const entry = shown ? shown(stored) : stored;
  const fields = Object.entries(codecs).map(([name, { show, path = [name] }]) => show(name, valueAt(entry, path)));
  return Object.assign({}, ...fields);
}

export function applyEntryForm(
  form: EntryForm,
  { text, path, value: stored }: YamlEntry,
  typed: FormValues,
): YamlEntry {
  const values = form.applicable?.(typed) ?? typed;
  const missing = form.required.find((name) => !values[name]);
  if (missing) throw formError('required', missing);
  const shown = showEntry(form, stored);
  let value = stored ?? {};
  for (const [name, { read, path: at = [name], isAlwaysWritten }] of Object.entries(form.codecs)) {
    const keys = readPairRows(name, values).map(({ key }) => key);
    const repeated = keys.find((key, index) => keys.indexOf(key) < index);
    if (repeated !== undefined) throw formError('repeated', name, repeated);
    const [before, after] = [shown, values].map((each) => read(name, each, valueAt(stored, at)));
    if (!isAlwaysWritten && isDeepStrictEqual(before, after)) continue;
    value = withValueAt(value, at, after) as object;
    if (at.length > 1 && isDeepStrictEqual(valueAt(value, at.slice(0, -1)), {}))
      value = withValueAt(value, at.slice(0, -1), undefined) as object;
  }
  return { text: editYaml(text, [{ path, value }]), path, value };
}

/** Moves a mistake inside the entry to the field that shows it. Any other is shown above the form. */
export function toEntryIssue(form: EntryForm, entryPath: YamlPath, issue: FormIssue): FormIssue {
  const { field, line: _line, path = [], ...rest } = issue;
  if ('reason' in rest) return { ...rest, field: field === 'name' ? 'key' : field };
  const startsWith = (prefix: YamlPath): boolean => prefix.every((key, at) => String(key) === String(path[at]));
  if (field !== form.field || !startsWith(entryPath)) return rest;
  const [name] =
    Object.entries(form.codecs).find(([key, codec]) => startsWith([...entryPath, ...(codec.path ?? [key])])) ?? [];
  const { code, parameters } = rest.detail;
  const isLocated = code === 'at_key' && (name || path.length === entryPath.length);
  return { ...rest, field: name, ...(isLocated && problemMessage(parameters.cause as typeof rest.detail)) };
}
