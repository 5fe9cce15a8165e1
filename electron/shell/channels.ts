/** The only two IPC channels. Everything in the contract travels on one of them. */
export const CALL_CHANNEL = 'memscope:call';
export const PUSH_CHANNEL = 'memscope:push';
