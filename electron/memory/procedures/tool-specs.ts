import { z } from 'zod';
import { LEARN_LIMITS } from '../../../shared/model/procedures';
import { cleanText, toolSpec } from '../tool-input';

export const MAX_READ_CHARS = 32_000;

const texts = {
  description: cleanText.describe(`What it achieves, in at most ${LEARN_LIMITS.description} tokens.`),
  when_to_use: cleanText.describe(
    `The situation that calls for it, in at most ${LEARN_LIMITS.whenToUse} tokens.`,
  ),
  content: cleanText.describe(`The steps, as Markdown, in at most ${LEARN_LIMITS.content} tokens.`),
};
const operationKey = cleanText
  .min(1)
  .max(200)
  .describe('A name for this write. Repeating it never writes twice.');

export const TOOL_INPUTS = {
  procedure_search: z.strictObject({
    query: z.string().min(1),
    index: z.enum(['when_to_use', 'when_to_use_content']).default('when_to_use_content'),
    limit: z.number().int().min(1).max(50).default(5),
  }),
  procedure_read: z.strictObject({
    path: z.string().describe('procedures/<filename> or session/trajectories/<name>'),
    offset: z.number().int().min(0).default(0).describe('In characters.'),
    length: z.number().int().min(1).max(MAX_READ_CHARS).default(16_000),
  }),
  procedure_create: z.strictObject({
    filename: z.string().describe('Lower case and hyphens, such as fix-stale-lockfile.json'),
    ...texts,
    operation_key: operationKey,
  }),
  procedure_update: z.strictObject({
    path: z.string().describe('procedures/<filename>'),
    expected_version: z.number().int().min(1),
    changes: z
      .strictObject(texts)
      .partial()
      .refine((changes) => Object.keys(changes).length > 0, 'name at least one text'),
    operation_key: operationKey,
  }),
};

type ToolName = keyof typeof TOOL_INPUTS;
export type ToolInput<Name extends ToolName> = z.output<(typeof TOOL_INPUTS)[Name]>;

const DESCRIPTIONS: Record<ToolName, string> = {
  procedure_search: 'Finds saved procedures, best first, each with its path and version.',
  procedure_read: 'Reads part of a procedure or of a stored trajectory.',
  procedure_create: 'Saves a new procedure. An existing name is refused.',
  procedure_update: 'Replaces some texts of a procedure. A stale version is a conflict.',
};

export const PROCEDURE_TOOLS = (Object.keys(TOOL_INPUTS) as ToolName[]).map((name) =>
  toolSpec(name, DESCRIPTIONS[name], TOOL_INPUTS[name]),
);
