import { asObject, asString, type JsonObject, objectsIn } from '../../support/json';
import type { BlockDraft } from '../blocks';

const MCP_TOOL = /^mcp__(.+?)__/;
const DEFAULT_NAMESPACE = 'functions';
const MCP_NAMESPACE = /^mcp__(.+?)(?:__)?$/;

/** One block for each part of a system prompt, which is a string or a list of text parts. */
export function systemPromptBlocks(system: unknown): BlockDraft[] {
  return (Array.isArray(system) ? system : [system])
    .map((part) => asString(part) ?? asString(asObject(part).text))
    .filter((text): text is string => Boolean(text))
    .map((text) => ({
      kind: 'system',
      pieces: [text],
      fixed: { type: 'system-prompt', name: 'System prompt' },
    }));
}

/** One block for each tool, in any provider's spelling. Its text is the whole definition, as compact JSON. */
export function toolBlocks(tools: unknown): BlockDraft[] {
  return objectsIn(tools).map((tool) => {
    const name = asString(tool.name ?? asObject(tool.function).name ?? tool.type) ?? 'tool';
    const server = MCP_TOOL.exec(name)?.[1];
    return { kind: 'system', pieces: [tool], fixed: { type: 'tool', name, ...(server && { server }) } };
  });
}

/** A namespace of the Responses API gives a block for each of its tools, after one for its own description. */
export function namespacedToolBlocks(definition: JsonObject): BlockDraft[] {
  if (definition.type !== 'namespace') return toolBlocks([definition]);
  const { tools, ...namespace } = definition;
  const name = asString(namespace.name) ?? DEFAULT_NAMESPACE;
  const server = MCP_NAMESPACE.exec(name)?.[1];
  const prefix = name === DEFAULT_NAMESPACE ? '' : `${name}.`;
  const members = toolBlocks(tools).map(
    (block): BlockDraft => ({
      ...block,
      fixed: { type: 'tool', name: prefix + block.fixed?.name, ...(server && { server }) },
    }),
  );
  return namespace.description ? [...toolBlocks([namespace]), ...members] : members;
}
