export const replayCalls = {};

export type ReplayPushes = Record<never, never>;
