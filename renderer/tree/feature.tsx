import type { Feature } from '../app/feature';
import { TreeTab } from './tree-tab';

const feature: Feature = {
  sessionTabs: [{ id: 'tree', order: 30, title: 'Tree', component: TreeTab }],
};

export default feature;
