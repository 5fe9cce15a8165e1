import type { Feature } from '../app/feature';
import { LiveAnnouncer } from './announcer';

export default {
  overlays: [{ id: 'live-announcer', order: 45, component: LiveAnnouncer }],
} satisfies Feature;
