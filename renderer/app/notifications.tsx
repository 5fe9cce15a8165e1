import { Bell } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { Button } from '../ui';
import { call, useCall } from './calls';
import type { Route } from './route';
import { hrefOf, navigate } from './router';

/** A notification of the system's, which leads to `route`. A browser shows one only with permission. */
export async function notifySystem(title: string, body: string, route: Partial<Route>): Promise<void> {
  const hash = hrefOf(route);
  if ((await call('shell.info', {})).door === 'desktop') await call('shell.notify', { title, body, hash });
  else if (globalThis.Notification?.permission === 'granted') {
    new Notification(title, { body, tag: hash }).onclick = () => {
      focus();
      navigate(route);
    };
  }
}

/** A browser asks for this only after a click. The desktop app needs no permission. */
export function NotifyButton({ children }: { children: string }): ReactNode {
  const door = useCall('shell.info', {}, { live: false }).data?.door;
  const [permission, setPermission] = useState(globalThis.Notification?.permission);
  if (door !== 'browser' || permission !== 'default') return null;
  return (
    <Button icon={Bell} onClick={() => void Notification.requestPermission().then(setPermission)}>
      {children}
    </Button>
  );
}
