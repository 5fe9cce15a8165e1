import { z } from 'zod';

/** Why a model call gave nothing usable. The cooldown after it depends on this. */
export type ModelFault =
  | 'timeout'
  | 'rate-limit'
  | 'network'
  | 'malformed'
  | 'cut-off'
  | 'empty'
  | 'auth'
  /** The endpoint said that the prompt is too long. */
  | 'overflow'
  /** The endpoint answered, having read only part of the prompt. */
  | 'silent-cut'
  | 'no-provider'
  /** Any other refusal, such as a 500 or an unknown model. */
  | 'server'
  | 'cancelled';

/** The suffix keeps a setting from sending just any variable of the environment to an endpoint. */
export const keyVariableSchema = z
  .string()
  .max(100)
  .regex(/^[A-Z][A-Z0-9_]*_API_KEY$/, 'A key variable is in capitals and ends in _API_KEY.');

const endpointSchema = z.object({
  api: z.enum(['openai', 'anthropic']),
  baseUrl: z
    .url({ protocol: /^https?$/, error: 'The endpoint must be an http or https address.' })
    .max(2048)
    .refine((url) => !/^[^/]*\/\/[^/]*@|[?#]/.test(url), {
      error: 'The endpoint is stored, so it cannot hold a password or a query.',
    }),
  /** The name under which the key is found, never the key. Null for an endpoint that needs none. */
  keyVariable: keyVariableSchema.nullable(),
});

const choiceSchema = z.object({
  model: z.string().trim().min(1, 'Name a model.').max(200),
  contextTokens: z.number().int().min(1024, 'A context is at least 1,024 tokens.').max(100_000_000),
  maxOutputTokens: z.number().int().min(16, 'A reply needs at least 16 tokens.').max(1_000_000),
});

export const modelSettingsSchema = z.object({
  /** Null until the user sets one; nothing is contacted before. */
  endpoint: endpointSchema.nullable().default(null),
  summary: choiceSchema.nullable().default(null),
  /** Flushes notes and learns procedures. Null means the summary model. */
  flush: choiceSchema.nullable().default(null),
  timeoutSeconds: z.number().min(0.01).max(3600).default(120),
  counter: z.enum(['estimate', 'tokenizer']).default('estimate'),
});

export type ModelSettings = z.output<typeof modelSettingsSchema>;
export type Endpoint = z.output<typeof endpointSchema>;
export type ModelChoice = z.output<typeof choiceSchema>;
export type ModelRole = 'summary' | 'flush';

/** Where a new choice starts. Too small a context costs calls; too large a one loses text. */
export const DEFAULT_MODEL_SIZES = { contextTokens: 32_768, maxOutputTokens: 8192 };

/** The model that is sent text for notes and procedures, if any is. */
export function memoryModelOf(settings: ModelSettings | undefined): ModelChoice | null {
  return settings?.endpoint ? (settings.flush ?? settings.summary) : null;
}
