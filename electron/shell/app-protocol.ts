import { protocol } from 'electron';
import { type Bundle, SECURITY_HEADERS } from '../host/bundle';

const SCHEME = 'memscope';
const HOST = 'app';

/** A page from `file://` could read any file, so the UI has a scheme of its own. */
export const APP_URL = `${SCHEME}://${HOST}/`;

export function isAppUrl(address: string | undefined): boolean {
  const url = URL.parse(address ?? '');
  return url?.protocol === `${SCHEME}:` && url.host === HOST;
}

/** Electron takes this only before it is ready. */
export function registerAppScheme(): void {
  protocol.registerSchemesAsPrivileged([{ scheme: SCHEME, privileges: { standard: true, secure: true } }]);
}

export function serveBundle(bundle: Bundle): void {
  protocol.handle(SCHEME, ({ url }) => {
    const file = isAppUrl(url) ? bundle.get(new URL(url).pathname) : undefined;
    if (!file) return new Response(null, { status: 404 });
    return new Response(file.body, { headers: { ...SECURITY_HEADERS, 'content-type': file.type } });
  });
}
