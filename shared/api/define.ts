import { z } from 'zod';
import { stepNumber } from '../model/places';

/**
 * The thread that answers a call.
 * - `read`: quick queries, which nothing else can hold up
 * - `analysis`: queries that may read a whole session
 * - `write`: everything that writes or keeps state in memory, such as jobs
 * - `shell`: the door itself (the desktop shell or the loopback server)
 */
export type CallGroup = 'read' | 'analysis' | 'write' | 'shell';

export interface CallSpec<
  L extends CallGroup = CallGroup,
  Input extends z.ZodType = z.ZodType,
  Output = unknown,
> {
  group: L;
  input: Input;
  /** The schema of a report. Other calls declare the type alone, and leave this unset. */
  output?: z.ZodType<Output>;
}

export function declareCall<L extends CallGroup, Shape extends z.ZodRawShape>(
  group: L,
  shape: Shape,
): { returns<Output>(output?: z.ZodType<Output>): CallSpec<L, z.ZodObject<Shape>, Output> } {
  return { returns: (output) => ({ group, input: z.object(shape), output }) };
}

export type OutputOfSpec<Spec> = Spec extends CallSpec<CallGroup, z.ZodType, infer Output> ? Output : never;

export const sessionId = z.string().min(1).max(1024);
export { stepNumber };
export const filePath = z.string().min(1).max(32_768);

export const atStep = { id: sessionId, step: stepNumber };
export const atOptionalStep = { id: sessionId, step: stepNumber.optional() };
/** Both ends are included. */
export const stepSpan = { fromStep: stepNumber, toStep: stepNumber };
