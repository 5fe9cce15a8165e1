import { useEffect, useState } from 'react';

/** `value`, once it has stayed the same for a moment: for a query that follows typing. */
export function useSettled<Value>(value: Value, pauseMs = 150): Value {
  const [settled, setSettled] = useState(value);
  useEffect(() => {
    const timer = setTimeout(() => setSettled(value), pauseMs);
    return () => clearTimeout(timer);
  }, [value, pauseMs]);
  return settled;
}
