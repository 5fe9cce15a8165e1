import type { JobDefinition } from '../context';
import { finishErasing } from '../erasing';

export default {
  kind: 'finish-erasing',
  run: (_, { store }) => finishErasing(store),
} satisfies JobDefinition<null, void>;
