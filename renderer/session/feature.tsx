import './session.css';
import { ChartArea, Link } from 'lucide-react';
import type { Feature } from '../app/feature';
import { copyText } from '../ui';
import { SessionScreen } from './session-screen';
import { TranscriptTab } from './transcript-tab';

export default {
  screens: [
    { id: 'session', title: 'Session', icon: ChartArea, order: 20, hidden: true, component: SessionScreen },
  ],
  sessionTabs: [{ id: 'transcript', title: 'Transcript', order: 10, component: TranscriptTab }],
  commands: [
    {
      id: 'copy-session-id',
      title: 'Copy the session’s id',
      icon: Link,
      order: 70,
      when: (route) => route.sessionId !== null,
      run: (route) => copyText(route.sessionId ?? ''),
    },
  ],
} satisfies Feature;
