export const shareCalls = {};

export type SharePushes = Record<never, never>;
