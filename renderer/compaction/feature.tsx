import './compaction.css';
import { History, Scissors } from 'lucide-react';
import type { Feature } from '../app/feature';
import { openTab } from '../app/router';
import { explain } from '../session/selection';
import { CompactionTab } from './compaction-tab';
import { COMPACTION_TAB } from './current';
import { GivenAtStep } from './given-back';
import { LossLanes } from './loss-lanes';
import { HarmfulBadge, LossSection } from './loss-section';
import { useVerdictRank, VerdictCell } from './verdict-cell';

export default {
  sessionTabs: [
    {
      id: COMPACTION_TAB,
      title: 'Compaction',
      order: 20,
      component: CompactionTab,
      badge: HarmfulBadge,
      useHasData: ({ compactionCount }) => compactionCount > 0,
    },
  ],
  timelineLanes: [{ id: 'loss', order: 40, component: LossLanes }],
  libraryColumns: [
    {
      id: 'verdict',
      title: 'Verdict',
      order: 5,
      width: 88,
      component: VerdictCell,
      useSortValue: useVerdictRank,
    },
  ],
  inspectorSections: [
    { id: 'loss', order: 20, component: LossSection },
    { id: 'given-back', order: 1, component: GivenAtStep },
  ],
  commands: [
    {
      id: 'show-loss',
      title: 'Show whether the compaction hurt',
      icon: Scissors,
      order: 40,
      when: (route) => route.screen === 'session',
      run: () => openTab(COMPACTION_TAB),
    },
    {
      id: 'explain-step',
      title: 'What did it know about this step?',
      icon: History,
      keys: 'k',
      order: 41,
      when: (route) => route.screen === 'session',
      run: () => explain(null),
    },
  ],
} satisfies Feature;
