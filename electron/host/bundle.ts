import { readdirSync, readFileSync, statSync } from 'node:fs';
import { extname, join } from 'node:path';
import { MemscopeError } from '../../shared/model/errors';

/** Nothing is allowed unless listed, so that markup or an image in a log can neither run nor call out. */
const CONTENT_SECURITY_POLICY = [
  "default-src 'none'",
  "script-src 'self'",
  // The editor and the dialogs write style elements of their own.
  "style-src 'self' 'unsafe-inline'",
  "img-src 'self' data: blob:",
  "font-src 'self'",
  "connect-src 'self'",
  "base-uri 'none'",
  "form-action 'none'",
  "frame-ancestors 'none'",
].join('; ');

export const SECURITY_HEADERS = {
  'content-security-policy': CONTENT_SECURITY_POLICY,
  'cross-origin-opener-policy': 'same-origin',
  'cross-origin-resource-policy': 'same-origin',
  'referrer-policy': 'no-referrer',
  'x-content-type-options': 'nosniff',
  'cache-control': 'no-store',
};

const CONTENT_TYPES: Record<string, string> = {
  '.html': 'text/html; charset=utf-8',
  '.js': 'text/javascript; charset=utf-8',
  '.css': 'text/css; charset=utf-8',
  '.svg': 'image/svg+xml',
  '.png': 'image/png',
  '.woff2': 'font/woff2',
};

export interface BundleFile {
  body: Uint8Array<ArrayBuffer>;
  type: string;
}

/** The built UI, by the path of its address. */
export type Bundle = ReadonlyMap<string, BundleFile>;

/**
 * Reads the whole UI once. A request then only picks from this map and never names a file, and a
 * rebuild or an upgrade cannot pull files from under a running app.
 */
export function loadBundle(folder: string): Bundle {
  if (!statSync(join(folder, 'index.html'), { throwIfNoEntry: false })) {
    throw new MemscopeError(
      'not-found',
      `The user interface is missing from ${folder}: run "npm run build".`,
    );
  }
  const files = new Map<string, BundleFile>();
  const addFolder = (path: string): void => {
    for (const name of readdirSync(join(folder, path))) {
      const file = join(folder, path, name);
      if (statSync(file).isDirectory()) addFolder(`${path}${name}/`);
      else {
        const type = CONTENT_TYPES[extname(name)] ?? 'application/octet-stream';
        files.set(`${path}${name}`, { body: readFileSync(file), type });
      }
    }
  };
  addFolder('/');
  return files.set('/', files.get('/index.html') as BundleFile);
}
