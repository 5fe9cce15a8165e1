import { asArray, asString, isObject, type JsonObject } from '../../support/json';
import { type BlockDraft, callBlock, contentParts, type Message, speakerOf, textBlocks } from '../blocks';

/** Calls that the client runs and answers. The provider runs the others, and they count for nothing. */
const CLIENT_CALLS = new Set(['function_call', 'custom_tool_call', 'local_shell_call']);

/** An item of the Responses API, which Codex also logs. Null for a type that we do not know. */
export function responseItem(item: JsonObject): Message | null {
  const type = asString(item.type) ?? 'message';
  if (type === 'message') {
    const speaker = speakerOf(item.role);
    return speaker ? { role: speaker[0], blocks: textBlocks(speaker[1], item.content) } : null;
  }
  if (type === 'agent_message') return { role: 'user', blocks: textBlocks('injected', item.content) };
  if (type === 'reasoning') return { role: 'assistant', blocks: [reasoning(item)] };
  if (type === 'compaction' || type === 'compaction_summary' || type === 'context_compaction') {
    return { role: 'user', blocks: [{ kind: 'summary', pieces: [], unreadable: true }] };
  }
  if (type.endsWith('_call')) return { role: 'assistant', blocks: [toolCall(type, item)] };
  if (type.endsWith('_call_output') || type === 'tool_search_output') {
    return { role: 'tool', blocks: [toolOutput(type, item)] };
  }
  return null;
}

/** The model reads the encrypted reasoning; the summary is all that we can show of it. */
function reasoning(item: JsonObject): BlockDraft {
  const { pieces } = contentParts([...asArray(item.summary), ...asArray(item.content)]);
  return { kind: 'thinking', pieces, unreadable: pieces.length === 0 };
}

function toolCall(type: string, item: JsonObject): BlockDraft {
  const tool = asString(item.name) ?? type.replace(/_call$/, '');
  const input = item.arguments ?? item.input ?? item.action ?? item.revised_prompt;
  return callBlock(tool, asString(item.call_id) ?? item.id, input, !CLIENT_CALLS.has(type));
}

function toolOutput(type: string, item: JsonObject): BlockDraft {
  const { output } = item;
  const wrapped = isObject(output) && output.content !== undefined;
  return {
    kind: 'tool-result',
    callId: asString(item.call_id) ?? asString(item.id),
    isError: wrapped && output.success === false,
    uncounted: !CLIENT_CALLS.has(type.replace(/_output$/, '')),
    ...contentParts(wrapped ? output.content : (output ?? item.tools)),
  };
}
