export const searchCalls = {};

export type SearchPushes = Record<never, never>;
