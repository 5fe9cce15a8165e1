import { z } from 'zod';

/**
 * The thread that answers a call.
 * - `read`: quick queries, which nothing else can hold up
 * - `analysis`: queries that may read a whole session
 * - `write`: everything that writes or keeps state in memory, such as jobs
 * - `shell`: the door itself (the desktop shell or the loopback server)
 */
export type Lane = 'read' | 'analysis' | 'write' | 'shell';

export interface CallSpec<L extends Lane = Lane, Input extends z.ZodType = z.ZodType, Output = unknown> {
  lane: L;
  input: Input;
  /** Carries the type alone; never set. */
  output?: Output;
}

export function declareCall<L extends Lane, Shape extends z.ZodRawShape>(
  lane: L,
  shape: Shape,
): { returns<Output>(): CallSpec<L, z.ZodObject<Shape>, Output> } {
  return { returns: () => ({ lane, input: z.object(shape) }) };
}

export type OutputOfSpec<Spec> = Spec extends CallSpec<Lane, z.ZodType, infer Output> ? Output : never;

export const sessionId = z.string().min(1).max(1024);
export const stepNumber = z.number().int().min(0);
export const filePath = z.string().min(1).max(32_768);
