import type { NodeState } from '../../shared/model/tree';
import type { Palette } from '../ui';

export const NODE_LOOKS: Record<NodeState, { color: keyof Palette; hollow?: boolean }> = {
  verbatim: { color: 'kind-system' },
  summarized: { color: 'kind-summary' },
  pending: { color: 'warning', hollow: true },
  refused: { color: 'danger' },
};

export const NODE_LEGEND = Object.entries(NODE_LOOKS).map(([name, look]) => ({ name, ...look }));
export const PHRASE_LOOK = { name: 'has the phrase', color: 'kind-reply' } as const;
