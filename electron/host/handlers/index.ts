import type { hostCalls } from '../../../shared/api/contract';
import { mergeOnce } from '../../../shared/model/names';
import type { HandlersFor } from '../context';
import { connectHandlers } from './connect';
import { engineHandlers } from './engine';
import { guardsHandlers } from './guards';
import { insightsHandlers } from './insights';
import { jobHandlers } from './job';
import { libraryHandlers } from './library';
import { liveHandlers } from './live';
import { lossHandlers } from './loss';
import { memoryHandlers } from './memory';
import { modelsHandlers } from './models';
import { pinHandlers } from './pins';
import { replayHandlers } from './replay';
import { reviewHandlers } from './review';
import { searchHandlers } from './search';
import { sessionHandlers } from './session';
import { shareHandlers } from './share';
import { treeHandlers } from './tree';

export const handlers: HandlersFor<typeof hostCalls> = mergeOnce(
  'handler',
  libraryHandlers,
  sessionHandlers,
  jobHandlers,
  replayHandlers,
  treeHandlers,
  lossHandlers,
  engineHandlers,
  reviewHandlers,
  guardsHandlers,
  modelsHandlers,
  memoryHandlers,
  searchHandlers,
  shareHandlers,
  liveHandlers,
  insightsHandlers,
  connectHandlers,
  pinHandlers,
);
