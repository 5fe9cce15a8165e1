import './settings.css';
import { Settings } from 'lucide-react';
import type { Feature } from '../app/feature';
import { SettingsScreen } from './settings-screen';

export default {
  screens: [{ id: 'settings', title: 'Settings', icon: Settings, order: 90, component: SettingsScreen }],
} satisfies Feature;
