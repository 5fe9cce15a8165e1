import { useRef } from 'react';
import { toastError } from '../ui/toast';

/** Ignores a call while the last is under way. A button's `busy` comes a render too late for a double click. */
export function useOnce<Args extends unknown[]>(
  act: (...args: Args) => Promise<void>,
): (...args: Args) => void {
  const isUnderWay = useRef(false);
  return (...args) => {
    if (isUnderWay.current) return;
    isUnderWay.current = true;
    void act(...args).finally(() => {
      isUnderWay.current = false;
    });
  };
}

/** The same for work that outlives its component, and fails in a toast. A call with other arguments goes ahead. */
export function once<Args extends unknown[]>(
  act: (...args: Args) => Promise<void>,
): (...args: Args) => Promise<void> {
  const underWay = new Set<string>();
  return async (...args) => {
    const key = JSON.stringify(args);
    if (underWay.has(key)) return;
    underWay.add(key);
    await act(...args).catch(toastError);
    underWay.delete(key);
  };
}
