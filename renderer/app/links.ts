import { confirm } from '../ui/confirm';
import { toastError } from '../ui/toast';
import { visibleText } from '../ui/visible-text';
import { call } from './calls';

export function isWebAddress(url: string): boolean {
  return URL.canParse(url) && ['http:', 'https:'].includes(new URL(url).protocol);
}

/** A link in a log can lie about where it leads, so its address is shown before it is opened. */
export async function openLink(url: string): Promise<void> {
  if (!isWebAddress(url)) return;
  const { href } = new URL(url);
  try {
    if ((await call('shell.info', {})).door === 'desktop') return await call('shell.openLink', { url: href });
    if (await confirm({ title: 'Open this link?', message: visibleText(href), action: 'Open link' })) {
      open(href, '_blank', 'noopener,noreferrer');
    }
  } catch (error) {
    toastError(error);
  }
}
