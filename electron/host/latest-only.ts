import type { HostContext } from './context';

/** Keeps one value in each call group, for as long as the same version is asked for. */
export function latestOnly<Value>(): (context: HostContext, version: string, make: () => Value) => Value {
  const start = (): { kept?: { version: string; value: Value } } => ({});
  return ({ service }, version, make) => {
    const slot = service(start);
    if (slot.kept?.version !== version) slot.kept = { version, value: make() };
    return slot.kept.value;
  };
}
