/** Sends a form's fields, but not its secrets, without leaving the page. Undefined if that fails. */
export async function postForm(form: HTMLFormElement, address: string): Promise<Response | undefined> {
  const body = new URLSearchParams([...new FormData(form)] as string[][]);
  for (const { name } of form.querySelectorAll<HTMLInputElement>('[type=password]')) body.delete(name);
  const response = await fetch(address, { method: 'POST', body }).catch(() => undefined);
  return response?.ok ? response : undefined;
}

/** Sets a field's text as typing would, so that whatever follows the field hears of it. */
export function typeInto(field: HTMLTextAreaElement, text: string): void {
  field.value = text;
  field.dispatchEvent(new Event('input', { bubbles: true }));
}
