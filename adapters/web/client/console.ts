import { keepTypedValues, restoreTypedValues } from './typed-values.js';

/** A request that the person stopped must not lock the page for good. */
const submitLockMs = 15_000;
const formPageKey = 'console-form-page';

const signedOutBanner = document.getElementById('signed-out');
const languageLink = document.querySelector<HTMLAnchorElement>('#language');
const wasPosted = document.body.hasAttribute('data-posted');
let lockedUntil = 0;

/** Shows or hides the banner. If the server cannot be reached, the browser's own error says so. */
async function isSignedOut(): Promise<boolean> {
  const signedOut = await fetch('/console/session').then(
    ({ status }) => status === 401,
    () => false,
  );
  if (signedOutBanner) signedOutBanner.hidden = !signedOut;
  return signedOut;
}

document.addEventListener('submit', async (event) => {
  if (event.defaultPrevented || (event.target as HTMLFormElement).getAttribute('method') !== 'post') return;
  // A second request would replace the first one's reply, which may be the only sight of a new API key.
  if (Date.now() < lockedUntil) return event.preventDefault();
  lockedUntil = Date.now() + submitLockMs;
  // Without a session the server answers a form with 204, so the browser stays on this page.
  if (signedOutBanner && (await isSignedOut())) lockedUntil = 0;
});
window.addEventListener('pageshow', () => {
  lockedUntil = 0;
});

languageLink?.addEventListener('click', async (event) => {
  event.preventDefault();
  if (await isSignedOut()) return;
  const target = new URL(languageLink.href);
  // The reply to a form has no address of its own, so the page that first showed the form is opened.
  const page = new URL((wasPosted && sessionStorage.getItem(formPageKey)) || target);
  page.searchParams.delete('done');
  page.searchParams.set('lang', target.searchParams.get('lang') ?? '');
  keepTypedValues(page.pathname, wasPosted);
  location.assign(page);
});

if (languageLink && !wasPosted) {
  sessionStorage.setItem(formPageKey, location.href);
  restoreTypedValues();
}
