import { app, type IpcMainInvokeEvent, session, type WebContents } from 'electron';
import { isAppUrl } from './app-protocol';

/** A waiting review is announced, and text is copied. Electron would grant everything else too. */
const ALLOWED_PERMISSIONS = new Set(['notifications', 'clipboard-sanitized-write']);

export function lockDownPages(): void {
  app.on('web-contents-created', (_event, contents) => {
    contents.setWindowOpenHandler(() => ({ action: 'deny' }));
    contents.on('will-attach-webview', (event) => event.preventDefault());
    contents.on('will-frame-navigate', (event) => {
      // The app may reload itself, and go nowhere else.
      if (!event.isMainFrame || !isAppUrl(event.url)) event.preventDefault();
    });
  });
  const allows = (permission: string, url: string): boolean =>
    ALLOWED_PERMISSIONS.has(permission) && isAppUrl(url);
  session.defaultSession.setPermissionRequestHandler((_contents, permission, answer, { requestingUrl }) =>
    answer(allows(permission, requestingUrl)),
  );
  session.defaultSession.setPermissionCheckHandler((_contents, permission, origin) =>
    allows(permission, origin),
  );
}

/** Only the top frame of our own window, while it shows our own page, may call the host. */
export function isTrustedSender(
  { sender, senderFrame }: IpcMainInvokeEvent,
  ours: WebContents | undefined,
): boolean {
  return sender === ours && senderFrame?.parent === null && isAppUrl(senderFrame.url);
}
