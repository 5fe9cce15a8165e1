import './compaction.css';
import { Scissors } from 'lucide-react';
import type { Feature } from '../app/feature';
import { openTab } from '../app/router';
import { CompactionTab } from './compaction-tab';
import { COMPACTION_TAB } from './current';
import { LossSection, NeededBadge } from './loss-section';
import { NeedsLane } from './needs-lane';

export default {
  sessionTabs: [
    { id: COMPACTION_TAB, title: 'Compaction', order: 20, component: CompactionTab, badge: NeededBadge },
  ],
  timelineLanes: [{ id: 'needs', order: 60, component: NeedsLane }],
  inspectorSections: [{ id: 'loss', order: 20, component: LossSection }],
  commands: [
    {
      id: 'show-loss',
      title: 'Show what the compaction lost',
      icon: Scissors,
      order: 40,
      when: (route) => route.screen === 'session',
      run: () => openTab(COMPACTION_TAB),
    },
  ],
} satisfies Feature;
