import { createSignInLink } from '../../../../src/app/admin/sign-in.js';
import type { ChatHarness } from '../../../support/chat-harness.js';

type Service = ReturnType<ChatHarness['service']>;
export type Visitor = ReturnType<typeof visitorOf>;

/** A browser with no screen: it keeps cookies, and every page it was sent. */
export function visitorOf({ url }: Service) {
  const jar = new Map<string, string>();
  const seen: string[] = [];
  async function send(path: string, init: RequestInit = {}, headers: Record<string, string> = { origin: url }) {
    const cookie = [...jar].map((pair) => pair.join('=')).join('; ');
    const response = await fetch(new URL(path, `${url}/console/`), {
      ...init,
      headers: { cookie, ...headers },
      redirect: 'manual',
    });
    for (const line of response.headers.getSetCookie()) jar.set(...(line.split(/[=;]/, 2) as [string, string]));
    const html = await response.text();
    seen.push(html);
    const text = html
      .replace(/<nav>[\s\S]*<\/nav>|<[^>]*>/g, ' ')
      .replaceAll('&quot;', '"')
      .replaceAll('&#39;', "'")
      .replace(/\s+/g, ' ');
    return { status: response.status, location: response.headers.get('location'), html, text };
  }
  /** Opens a page now. The function that it returns posts one of its forms later, as a tab left open would. */
  async function openTab(page: string) {
    const { html } = await send(page);
    const forms = html.split('<form').map((form) => ({
      form,
      hidden: Object.fromEntries(
        [...form.matchAll(/type="hidden" name="(.*?)" value="(.*?)"/g)].map((match) => match.slice(1)),
      ),
    }));
    return (path: string, typed: Record<string, string> = {}) => {
      const found = forms.find(
        ({ form, hidden }) =>
          form.includes(`action="/console/${path}`) &&
          Object.entries(typed).every(([name, value]) => (hidden[name] ?? value) === value),
      );
      if (!found) throw new Error(`${page} has no such form for ${path}`);
      return send(path, { method: 'POST', body: new URLSearchParams({ ...found.hidden, ...typed }) });
    };
  }
  return {
    openTab,
    /** Posts a form of a freshly opened page, with its hidden fields. */
    submit: async (path: string, typed: Record<string, string>, page = path.split('/')[0] ?? '') =>
      (await openTab(page))(path, typed),
    jar,
    seen,
    get: (path: string) => send(path),
    post: (path: string, form: Record<string, string> | FormData = {}, headers?: Record<string, string>) =>
      send(path, { method: 'POST', body: form instanceof FormData ? form : new URLSearchParams(form) }, headers),
  };
}

/** Asks the bot for a link, as an employee would, and follows it. */
export async function asEmployee(harness: ChatHarness, user: ChatHarness['boss']) {
  const visitor = visitorOf(harness.service());
  await visitor.post(linkPath(await harness.ask({ user, text: 'sign in' })));
  return visitor;
}

/** The path of the link on a card, which may name another host than the test's server. */
export function linkPath({ raw }: { raw: unknown }) {
  return /https?:\/\/[^/]+(\/(?:answers\/[\w.]+|sign-in\?code=\w+))/.exec(JSON.stringify(raw))?.[1] ?? '/no-link';
}

export async function asOperator(service: Service) {
  const visitor = visitorOf(service);
  await visitor.get(`/${new URL(service.signInLink).search}`);
  return visitor;
}

export async function signedIn(service: Service, person: { id: string }) {
  const visitor = visitorOf(service);
  await visitor.post(await createSignInLink(service.runtime, person));
  return visitor;
}
