export const engineCalls = {};

export type EnginePushes = Record<never, never>;
