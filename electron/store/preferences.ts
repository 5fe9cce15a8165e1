import type { z } from 'zod';
import { parseJson } from '../support/json';
import type { Store } from './store';

/** A stored settings object. Its schema must give every field a default. */
export interface Preference<Value> {
  read(store: Store): Value;
  write(store: Store, value: Value): void;
}

export function preference<Value>(name: string, schema: z.ZodType<Value>): Preference<Value> {
  return {
    read(store) {
      const json = store.value<string>('SELECT value FROM preferences WHERE name = ?', name);
      return schema.safeParse(parseJson(json ?? '{}')).data ?? schema.parse({});
    },
    write(store, value) {
      const json = JSON.stringify(schema.parse(value));
      store.run('INSERT OR REPLACE INTO preferences VALUES (?, ?)', name, json);
    },
  };
}
