import { create } from 'zustand';
import type { FindMatch } from '../../../shared/model/search';
import { openTab, setParam, useRoute } from '../../app/router';

/** In the address: empty while the find bar is open with nothing typed. */
export const FIND_PARAM = 'find';

interface FindState {
  /** Set until the find bar has taken the focus. */
  wantsFocus: boolean;
  /** The match to bring into view, for the block that has to show that part of its text. */
  current: FindMatch | null;
}

export const useFindState = create<FindState>(() => ({ wantsFocus: false, current: null }));

export function openFind(): void {
  const { tab, params } = useRoute.getState();
  if (tab !== null) openTab(null);
  setParam(FIND_PARAM, params[FIND_PARAM] ?? '');
  useFindState.setState({ wantsFocus: true });
}
