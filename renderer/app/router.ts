import { useCallback } from 'react';
import { create } from 'zustand';
import { enterVisit, watchVisits } from '../ui/visit';
import { formatRoute, HOME, parseRoute, type Route } from './route';

/** A history write is slow, and browsers refuse a stream of them, so of a burst only the first and last are made. */
const URL_PAUSE_MS = 150;

/** `useRoute((route) => route.step)` in a component, `useRoute.getState()` elsewhere. */
export const useRoute = create<Route>(() => HOME);

let pendingWrite: ReturnType<typeof setTimeout> | undefined;
let changedAt = Number.NEGATIVE_INFINITY;

function writeUrl(): void {
  clearTimeout(pendingWrite);
  pendingWrite = undefined;
  history.replaceState(history.state, '', formatRoute(useRoute.getState()));
}

const newVisit = (): { visit: string } => ({ visit: crypto.randomUUID() });

export function followLocation(): void {
  const read = (): void => {
    clearTimeout(pendingWrite);
    pendingWrite = undefined;
    // An entry that a link made has no state yet.
    if (!history.state?.visit) history.replaceState(newVisit(), '');
    enterVisit(history.state.visit);
    useRoute.setState(parseRoute(location.hash));
  };
  read();
  watchVisits();
  addEventListener('popstate', read);
  // A link leaves the entry as it stands.
  addEventListener('click', () => pendingWrite && writeUrl());
}

/** Goes somewhere new, so that Back returns here. What is not named is reset, unless it resumes a visit. */
export function navigate(to: Partial<Route>, resumes?: string): void {
  if (pendingWrite) writeUrl();
  const route = { ...HOME, ...to };
  if (formatRoute(route) !== location.hash) {
    history.pushState(newVisit(), '', formatRoute(route));
    enterVisit(history.state.visit, resumes);
  }
  useRoute.setState(route);
}

/** Changes part of the route, and adds nothing to the history. */
export function updateRoute(change: Partial<Route>): void {
  useRoute.setState(change);
  clearTimeout(pendingWrite);
  if (performance.now() - changedAt > URL_PAUSE_MS) writeUrl();
  else pendingWrite = setTimeout(writeUrl, URL_PAUSE_MS);
  changedAt = performance.now();
}

export function hrefOf(to: Partial<Route>): string {
  return formatRoute({ ...HOME, ...to });
}

export function sessionHref(sessionId: string | null, at: Partial<Route> = {}): string {
  return hrefOf({ screen: 'session', sessionId, ...at });
}

export function openSession(sessionId: string, at: Partial<Route> = {}): void {
  navigate({ screen: 'session', sessionId, ...at });
}

/** Shows another tab of this session, at the same step unless told otherwise. Null is the transcript. */
export function openTab(tab: string | null, at: Partial<Route> = {}): void {
  navigate({ ...useRoute.getState(), tab, selection: null, ...at });
}

/** Moves the cursor; null follows the end. The transcript's selection goes with it. */
export function setStep(step: number | null): void {
  const { screen, tab } = useRoute.getState();
  updateRoute(screen === 'session' && tab === null ? { step, selection: null } : { step });
}

export function setParam(name: string, value: string | null): void {
  const { [name]: _old, ...others } = useRoute.getState().params;
  updateRoute({ params: value === null ? others : { ...others, [name]: value } });
}

/** Like `useState`, but kept in the URL. */
export function useParam(name: string): [string | null, (value: string | null) => void] {
  const value = useRoute((route) => route.params[name] ?? null);
  return [value, useCallback((next) => setParam(name, next), [name])];
}
