/** Readers for JSON of unknown shape: a field of the wrong type reads as absent, and never throws. */

export type JsonObject = Record<string, unknown>;

/** V8 parses any depth, but runs out of stack when it writes a very deep value out again. */
export const MAX_NESTING = 500;
const NO_FIELDS: JsonObject = Object.freeze({});

export function isObject(value: unknown): value is JsonObject {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

export function asObject(value: unknown): JsonObject {
  return isObject(value) ? value : NO_FIELDS;
}

export function asArray(value: unknown): unknown[] {
  return Array.isArray(value) ? value : [];
}

/** Leaves out the items that are no objects. */
export function objectsIn(list: unknown): JsonObject[] {
  return asArray(list).filter(isObject);
}

/** Each item keeps its place, as an object without fields if it is none. */
export function asObjects(list: unknown): JsonObject[] {
  return asArray(list).map(asObject);
}

export function asString(value: unknown): string | undefined {
  return typeof value === 'string' ? value : undefined;
}

export function asNumber(value: unknown): number | undefined {
  return typeof value === 'number' && Number.isFinite(value) ? value : undefined;
}

/** Undefined for text that is not JSON, or is nested too deeply. */
export function parseJson(text: string): unknown {
  try {
    const value: unknown = JSON.parse(text);
    return typeof value === 'object' && value !== null && isValueTooDeep(value) ? undefined : value;
  } catch {
    return undefined;
  }
}

export function isValueTooDeep(value: object, levelsLeft: number = MAX_NESTING): boolean {
  if (levelsLeft === 0) return true;
  if (Array.isArray(value)) {
    for (const item of value)
      if (typeof item === 'object' && item !== null && isValueTooDeep(item, levelsLeft - 1)) return true;
    return false;
  }
  for (const key in value) {
    const item = (value as Record<string, unknown>)[key];
    if (typeof item === 'object' && item !== null && isValueTooDeep(item, levelsLeft - 1)) return true;
  }
  return false;
}

/** A token count: a whole number that is not negative, also where it was saved as a string. */
export function asCount(value: unknown): number | null {
  const count = asNumber(typeof value === 'string' && value.trim() !== '' ? Number(value) : value);
  // A number such as 1e300 counts nothing, and does not fit an integer column.
  return count !== undefined && count >= 0 && count <= Number.MAX_SAFE_INTEGER ? Math.round(count) : null;
}
