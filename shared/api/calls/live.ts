export const liveCalls = {};

export type LivePushes = Record<never, never>;
