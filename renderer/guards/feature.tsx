import './guards.css';
import { ShieldCheck } from 'lucide-react';
import type { Feature } from '../app/feature';
import { openTab } from '../app/router';
import { GuardsScreen } from './guards-screen';
import { SessionGuardLanes } from './lanes';
import { GUARDS_TAB, GuardsTab } from './session-guards';
import { WhySection } from './why';

export default {
  screens: [{ id: 'guards', order: 30, title: 'Guards', icon: ShieldCheck, component: GuardsScreen }],
  sessionTabs: [{ id: GUARDS_TAB, order: 40, title: 'Guards', component: GuardsTab }],
  timelineLanes: [{ id: 'guards', order: 10, component: SessionGuardLanes }],
  inspectorSections: [{ id: 'guards', order: 40, component: WhySection }],
  commands: [
    {
      id: 'why-compaction',
      title: 'Why did a compaction run here, or not?',
      icon: ShieldCheck,
      order: 41,
      when: (route) => route.screen === 'session',
      run: () => openTab(GUARDS_TAB),
    },
  ],
} satisfies Feature;
