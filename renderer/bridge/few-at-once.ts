/** Gives a function that starts tasks in the order of asking, and has at most `most` of them under way. */
export function fewAtOnce(most: number): <Value>(task: () => Promise<Value>) => Promise<Value> {
  const waiting: (() => void)[] = [];
  let unfinished = 0;
  return async (task) => {
    if (unfinished++ >= most) await new Promise<void>((resolve) => waiting.push(resolve));
    try {
      return await task();
    } finally {
      unfinished--;
      waiting.shift()?.();
    }
  };
}
