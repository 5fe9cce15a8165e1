export const treeCalls = {};

export type TreePushes = Record<never, never>;
