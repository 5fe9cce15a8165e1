import { Command, Keyboard, Monitor, Moon, Sun } from 'lucide-react';
import { type ReactNode, useEffect, useState } from 'react';
import { IconButton } from '../ui/button';
import { ErrorBoundary } from '../ui/error-boundary';
import { cycleTheme, useTheme } from '../ui/theme';
import { showPanel } from './panels';
import { contributions } from './registry';
import type { Route } from './route';
import { hrefOf, useRoute } from './router';

const THEME_ICONS = { system: Monitor, light: Sun, dark: Moon };

/** Where each screen was left, so that its button leads back there. */
function useLastRoutes(): Record<string, Route> {
  const [routes, setRoutes] = useState<Record<string, Route>>({});
  useEffect(
    () =>
      useRoute.subscribe((route, left) => {
        if (route.screen !== left.screen) setRoutes((old) => ({ ...old, [left.screen]: left }));
      }),
    [],
  );
  return routes;
}

export function NavRail(): ReactNode {
  const current = useRoute((route) => route.screen);
  const lastRoutes = useLastRoutes();
  const { choice } = useTheme();
  const screens = contributions('screens').filter(
    ({ id, hidden }) => !hidden || (id === 'session' && (id === current || id in lastRoutes)),
  );
  return (
    <nav className="rail" aria-label="Screens">
      {screens.map((screen) => (
        <a
          key={screen.id}
          className="rail-link"
          href={hrefOf(lastRoutes[screen.id] ?? { screen: screen.id })}
          aria-current={screen.id === current ? 'page' : undefined}
          onClick={(event) => screen.id === current && event.preventDefault()}
        >
          <screen.icon size={18} aria-hidden />
          {screen.title}
          {screen.badge && (
            <span className="rail-badge">
              <ErrorBoundary compact>
                <screen.badge />
              </ErrorBoundary>
            </span>
          )}
        </a>
      ))}
      <span className="spacer" />
      <IconButton icon={Command} label="Command palette" keys="mod+k" onClick={() => showPanel('palette')} />
      <IconButton
        icon={Keyboard}
        label="Keyboard shortcuts"
        keys="?"
        onClick={() => showPanel('shortcuts')}
      />
      <IconButton icon={THEME_ICONS[choice]} label={`Theme: ${choice}`} onClick={cycleTheme} />
    </nav>
  );
}
