/** Everything that the URL holds: `#/<screen>/<session>?tab=…&step=…&select=…&<params>`. */
export interface Route {
  screen: string;
  sessionId: string | null;
  tab: string | null;
  /** Null follows the end of the session. */
  step: number | null;
  /** What is selected within the screen or tab, in its own notation. */
  selection: string | null;
  params: Record<string, string>;
}

export const HOME: Route = {
  screen: 'library',
  sessionId: null,
  tab: null,
  step: null,
  selection: null,
  params: {},
};

export function parseRoute(hash: string): Route {
  const [, screen, session, query] = /^#\/([^/?]*)(?:\/([^?]*))?(?:\?(.*))?$/s.exec(hash) ?? [];
  const { tab, step, select, ...params } = Object.fromEntries(new URLSearchParams(query));
  return {
    screen: screen || HOME.screen,
    sessionId: session ? decode(session) : null,
    tab: tab ?? null,
    step: parseStep(step),
    selection: select ?? null,
    params,
  };
}

export function formatRoute({ screen, sessionId, tab, step, selection, params }: Route): string {
  const query = new URLSearchParams();
  for (const [name, value] of Object.entries({ tab, step, select: selection, ...params })) {
    if (value !== null) query.set(name, String(value));
  }
  const session = sessionId === null ? '' : `/${encodeURIComponent(sessionId)}`;
  return `#/${screen}${session}${query.size > 0 ? `?${query}` : ''}`;
}

export function parseStep(text: string | null | undefined): number | null {
  return text && /^\d{1,15}$/.test(text) ? Number(text) : null;
}

function decode(text: string): string {
  try {
    return decodeURIComponent(text);
  } catch {
    return text;
  }
}
