import { z } from 'zod';
import { withThousands } from './thousands';

// Schemas for options that a person types. Each fault is one sentence that begins with `what`.

export function wholeNumber(what: string, min: number, max: number): z.ZodNumber {
  const error = `${what} must be a whole number from ${withThousands(min)} to ${withThousands(max)}.`;
  return z.number({ error }).int({ error }).min(min, { error }).max(max, { error });
}

export function oneOf<const Value extends string>(
  what: string,
  values: readonly Value[],
): z.ZodEnum<{ [Key in Value]: Key }> {
  return z.enum(values, { error: `${what} must be one of: ${values.join(', ')}.` });
}
