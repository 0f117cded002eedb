type FormControl = HTMLInputElement | HTMLTextAreaElement | HTMLSelectElement;
type TypedValue = readonly [name: string, value: string];

interface TypedPage {
  readonly path: string;
  readonly forms: Readonly<Record<string, readonly TypedValue[] | undefined>>;
}

const storageKey = 'console-typed';
/** These say which stored version the form was opened at. They travel with it, so that a stale save is still refused. */
const revisionFields = ['revision', 'replaces'];
/** A URL's password runs to the last `@`. */
const urlPasswordPattern = /:(?!\/\/).*@/;

const formsAtLoad = new Map([...document.forms].map((form) => [form, JSON.stringify(readValues(form))]));

/** Keeps what was typed until the next page loads. Secrets and files are left out. */
export function keepTypedValues(path: string, includesUnchanged: boolean): void {
  const forms = [...document.forms]
    .filter((form) => includesUnchanged || formsAtLoad.get(form) !== JSON.stringify(readValues(form)))
    .map((form) => [formKey(form), readValues(form)]);
  sessionStorage.setItem(storageKey, JSON.stringify({ path, forms: Object.fromEntries(forms) }));
}

export function restoreTypedValues(): void {
  const typed = JSON.parse(sessionStorage.getItem(storageKey) ?? 'null') as TypedPage | null;
  sessionStorage.removeItem(storageKey);
  if (typed?.path !== location.pathname) return;
  for (const form of document.forms) {
    const values = typed.forms[formKey(form)];
    if (!values || JSON.stringify(values) === formsAtLoad.get(form)) continue;
    const unused = [...values];
    for (const control of keptControls(form)) {
      const own = unused.filter(([name]) => name === control.name);
      if (isTickBox(control)) control.checked = own.some(([, value]) => value === control.value);
      else if (control instanceof HTMLSelectElement && control.multiple)
        for (const option of control.options) option.selected = own.some(([, value]) => value === option.value);
      else if (own[0]) control.value = unused.splice(unused.indexOf(own[0]), 1)[0]?.[1] ?? '';
      control.dispatchEvent(new Event('input', { bubbles: true }));
    }
    form.closest('details')?.setAttribute('open', '');
  }
}

function listControls(form: HTMLFormElement): FormControl[] {
  return [...form.querySelectorAll<FormControl>('input[name], textarea[name], select[name]')];
}

function keptControls(form: HTMLFormElement): FormControl[] {
  return listControls(form).filter(({ type, name }) =>
    type === 'hidden' ? revisionFields.includes(name) : type !== 'password' && type !== 'file',
  );
}

function readValues(form: HTMLFormElement): TypedValue[] {
  return keptControls(form).flatMap((control): TypedValue[] => {
    if (control instanceof HTMLSelectElement)
      return [...control.selectedOptions].map(({ value }) => [control.name, value]);
    if (isTickBox(control)) return control.checked ? [[control.name, control.value]] : [];
    const { name, value } = control;
    return [[name, /url$/i.test(name) ? value.replace(urlPasswordPattern, '@') : value]];
  });
}

/** Several forms of a page may share an action. Their hidden fields say what each is about. */
function formKey(form: HTMLFormElement): string {
  const subject = listControls(form).filter(
    ({ type, name }) => type === 'hidden' && !revisionFields.includes(name) && !name.endsWith('.sealed'),
  );
  return JSON.stringify([form.getAttribute('action'), subject.map(({ name, value }) => [name, value])]);
}

function isTickBox(control: FormControl): control is HTMLInputElement & { type: 'checkbox' | 'radio' } {
  return control.type === 'checkbox' || control.type === 'radio';
}
