import { type LiveStatus, liveSettingsSchema } from '../../model/live';
import { declareCall, filePath } from '../define';

export const liveCalls = {
  'live.status': declareCall('read', {}).returns<LiveStatus>(),
  'live.setSettings': declareCall('write', { settings: liveSettingsSchema }).returns<void>(),
  /** What was read from the path stays. */
  'live.unfollow': declareCall('write', { path: filePath }).returns<void>(),
};
