import { z } from 'zod';

// Schemas for options that a person types. Each fault is one sentence that begins with `what`.

export function wholeNumber(what: string, min: number, max: number): z.ZodNumber {
  const error = `${what} must be a whole number from ${min.toLocaleString('en-US')} to ${max.toLocaleString('en-US')}.`;
  return z.number({ error }).int({ error }).min(min, { error }).max(max, { error });
}

export function oneOf<const Value extends string>(
  what: string,
  values: readonly Value[],
): z.ZodEnum<{ [Key in Value]: Key }> {
  return z.enum(values, { error: `${what} must be one of: ${values.join(', ')}.` });
}
