export const modelsCalls = {};

export type ModelsPushes = Record<never, never>;
