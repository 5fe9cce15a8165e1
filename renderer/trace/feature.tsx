import './trace.css';
import { Route } from 'lucide-react';
import type { Feature } from '../app/feature';
import { focusTraceInput } from './state';
import { TraceInput } from './trace-input';
import { TraceLane } from './trace-lane';

export default {
  sessionTools: [{ id: 'trace', order: 10, component: TraceInput }],
  timelineLanes: [{ id: 'trace', order: 5, component: TraceLane }],
  commands: [
    {
      id: 'trace',
      title: 'Trace a phrase',
      icon: Route,
      keys: '/',
      order: 41,
      when: (route) => route.screen === 'session',
      run: focusTraceInput,
    },
  ],
} satisfies Feature;
