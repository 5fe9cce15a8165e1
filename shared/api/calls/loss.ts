export const lossCalls = {};

export type LossPushes = Record<never, never>;
