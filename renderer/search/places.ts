import type { SearchHit } from '../../shared/model/search';
import { wordsOf } from '../../shared/model/text-match';
import type { Route } from '../app/route';
import { navigate, useRoute } from '../app/router';
import { FIND_PARAM } from '../session/find/state';

export const SEARCH_INPUT_ID = 'search-input';

export function focusSearchInput(): void {
  document.querySelector<HTMLInputElement>(`#${SEARCH_INPUT_ID}`)?.select();
}

export function openSearch(text?: string): void {
  if (text === undefined && useRoute.getState().screen === 'search') focusSearchInput();
  else navigate({ screen: 'search', params: text ? { q: text } : {} });
}

/** The hit's step, with the text found in it. Of words that lie apart, the longest is found. */
export function placeOfHit({ session, step }: SearchHit, text: string, exact: boolean): Partial<Route> {
  const found = exact ? text : (wordsOf(text).sort((a, b) => b.length - a.length)[0] ?? text);
  return { screen: 'session', sessionId: session, step, params: { [FIND_PARAM]: found } };
}
