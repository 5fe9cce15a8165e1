/** Raise it with any change to the rules or to the loss method, and every store is analysed anew. */
export const ANALYSIS_VERSION = 12;
