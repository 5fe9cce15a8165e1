export const memoryCalls = {};

export type MemoryPushes = Record<never, never>;
