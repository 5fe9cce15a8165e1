import type { SourceRecord } from '../../../store/drafts';
import { asArray, asObject, asObjects, asString, isObject, type JsonObject } from '../../../support/json';
import { asTime } from '../../fields';
import type { ImportContext } from '../../importer';

const STATUS_ERROR = new Set<unknown>([2, 'STATUS_CODE_ERROR']);

/** A span of an OTLP export, with its attributes as plain values. */
export interface Span {
  record: SourceRecord;
  traceId: string;
  id: unknown;
  parentId: unknown;
  start: number | null;
  end: number | null;
  /** Its own, over those of its resource. */
  attributes: JsonObject;
  events: { name: unknown; attributes: JsonObject }[];
  /** Undefined unless it failed. */
  error: string | undefined;
}

/** Exporters write the field names of Protocol Buffers in either of their spellings. */
function fieldName(parent: unknown, name: string): string {
  return name in asObject(parent) ? name : name.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`);
}

function field(parent: unknown, name: string): unknown {
  return asObject(parent)[fieldName(parent, name)];
}

export function isTraceExport(record: unknown): boolean {
  return Array.isArray(field(record, 'resourceSpans'));
}

/** In the order that they began. An exporter writes each when it ends. */
export function spansIn(record: SourceRecord, context: Pick<ImportContext<unknown>, 'elements'>): Span[] {
  const inside = (parent: SourceRecord, name: string): SourceRecord[] =>
    context.elements(parent, fieldName(parent.value, name));
  return inside(record, 'resourceSpans')
    .flatMap((resource) => {
      const shared = attributesOf(field(field(resource.value, 'resource'), 'attributes'));
      return inside(resource, 'scopeSpans')
        .flatMap((scope) => inside(scope, 'spans'))
        .map((span) => readSpan(span, shared));
    })
    .sort((a, b) => (a.start ?? 0) - (b.start ?? 0));
}

function readSpan(record: SourceRecord, shared: JsonObject): Span {
  const span = asObject(record.value);
  const status = asObject(span.status);
  return {
    record,
    traceId: asString(field(span, 'traceId')) ?? '',
    id: field(span, 'spanId'),
    parentId: field(span, 'parentSpanId'),
    start: timeOf(field(span, 'startTimeUnixNano')),
    end: timeOf(field(span, 'endTimeUnixNano')),
    attributes: { ...shared, ...attributesOf(span.attributes) },
    events: asObjects(span.events).map(({ name, attributes }) => ({
      name,
      attributes: attributesOf(attributes),
    })),
    error: STATUS_ERROR.has(status.code) ? asString(status.message) || 'The call failed.' : undefined,
  };
}

function timeOf(nanoseconds: unknown): number | null {
  const isNumeric = typeof nanoseconds === 'string' || typeof nanoseconds === 'number';
  return isNumeric ? asTime(Number(nanoseconds) / 1e6) : null;
}

function attributesOf(list: unknown): JsonObject {
  return Object.fromEntries(
    asObjects(list).map(({ key, value }) => [asString(key) ?? '', plainValue(value)]),
  );
}

/** Each value is an object with one field, which is named after its type. */
function plainValue(typed: unknown): unknown {
  const list = field(typed, 'arrayValue');
  if (isObject(list)) return asArray(list.values).map(plainValue);
  const map = field(typed, 'kvlistValue');
  if (isObject(map)) return attributesOf(map.values);
  const whole = field(typed, 'intValue');
  return typeof whole === 'string' ? Number(whole) : Object.values(asObject(typed))[0];
}
