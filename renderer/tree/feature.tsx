import './tree.css';
import type { Feature } from '../app/feature';
import { TreeTab } from './tree-tab';

export default {
  sessionTabs: [{ id: 'tree', order: 30, title: 'Tree', component: TreeTab }],
} satisfies Feature;
