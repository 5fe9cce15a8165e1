import './frame.css';
import { Keyboard, Monitor, Moon, Sun } from 'lucide-react';
import type { Feature } from '../app/feature';
import { showPanel } from '../app/panels';
import { setTheme } from '../ui';
import { Commands } from './commands';
import { StatusBar } from './status-bar';

export default {
  overlays: [
    { id: 'commands', order: 1, component: Commands },
    { id: 'status-bar', order: 100, component: StatusBar },
  ],
  commands: [
    {
      id: 'shortcuts',
      title: 'Keyboard shortcuts',
      icon: Keyboard,
      keys: '?',
      order: 90,
      run: () => showPanel('shortcuts'),
    },
    { id: 'theme-light', title: 'Use the light theme', icon: Sun, order: 91, run: () => setTheme('light') },
    { id: 'theme-dark', title: 'Use the dark theme', icon: Moon, order: 92, run: () => setTheme('dark') },
    {
      id: 'theme-system',
      title: 'Use the system’s theme',
      icon: Monitor,
      order: 93,
      run: () => setTheme('system'),
    },
  ],
} satisfies Feature;
