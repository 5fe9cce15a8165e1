import './open.css';
import { FilePlus2, FlaskConical, FolderOpen, Radar } from 'lucide-react';
import type { Feature } from '../app/feature';
import { DropZone } from './drop-zone';
import { OpenDialogs } from './open-dialogs';
import { chooseLogs, openDemo, showDialog } from './opening';

export default {
  overlays: [
    { id: 'open-dialogs', order: 10, component: OpenDialogs },
    { id: 'drop-zone', order: 11, component: DropZone },
  ],
  commands: [
    {
      id: 'open-files',
      title: 'Open logs…',
      icon: FilePlus2,
      keys: 'mod+o',
      order: 10,
      run: () => chooseLogs('files'),
    },
    {
      id: 'open-folder',
      title: 'Open a folder…',
      icon: FolderOpen,
      order: 11,
      run: () => chooseLogs('folder'),
    },
    {
      id: 'find-logs',
      title: 'Find logs on this machine',
      icon: Radar,
      order: 12,
      run: () => showDialog({ name: 'found' }),
    },
    { id: 'open-demo', title: 'Open the made-up demo', icon: FlaskConical, order: 13, run: openDemo },
  ],
} satisfies Feature;
