import type { ModelCall } from '../../../../shared/model/step';
import { asNumber, asObject, asString, type JsonObject } from '../../../support/json';
import {
  type BlockDraft,
  callBlock,
  contentParts,
  type Message,
  resultBlock,
  textBlocks,
  thinkingBlock,
} from '../../../wire/blocks';
import { wrapPiSummary } from '../../../wire/pi-summary';
import { splitUsageCall } from '../../../wire/usage';

/** The words that pi sends before a branch's summary, and does not log. */
const BRANCH_OPENING =
  'The following is a summary of a branch that this conversation came back from:\n\n<summary>';

/** A message as pi sends it to the model. Null for a role that we do not know. */
export function piMessage(message: JsonObject): (Message & { sent?: boolean }) | null {
  switch (message.role) {
    case 'user':
      return { role: 'user', blocks: [{ kind: 'prompt', ...contentParts(message.content) }] };
    case 'assistant': {
      // pi leaves unfinished responses out of later requests, with their tool calls.
      const sent = message.stopReason !== 'aborted' && message.stopReason !== 'error';
      return { role: 'assistant', blocks: [message.content ?? []].flat().map(responseBlock), sent };
    }
    case 'toolResult':
      return { role: 'tool', blocks: [toolResult(message)] };
    case 'bashExecution':
      return { role: 'user', blocks: [shellCommand(message)], sent: message.excludeFromContext !== true };
    case 'custom':
    case 'hookMessage':
      return { role: 'user', blocks: textBlocks('injected', message.content) };
    case 'branchSummary':
      return {
        role: 'user',
        blocks: textBlocks('summary', [BRANCH_OPENING, `${asString(message.summary) ?? ''}</summary>`]),
      };
    case 'compactionSummary':
      return { role: 'user', blocks: compactionSummary(message.summary) };
    default:
      return null;
  }
}

/** An empty summary is not a missing one: we know that it holds nothing. */
export function compactionSummary(summary: unknown): BlockDraft[] {
  return typeof summary === 'string' ? [{ kind: 'summary', pieces: wrapPiSummary(summary) }] : [];
}

export function piCall(message: JsonObject): ModelCall {
  return splitUsageCall(asObject(message.usage), message.model);
}

function responseBlock(block: unknown): BlockDraft {
  const part = asObject(block);
  if (part.type === 'toolCall') return callBlock(part.name, part.id, part.arguments);
  if (part.type === 'thinking') return thinkingBlock(part.redacted === true ? '' : part.thinking);
  return { kind: 'reply', ...contentParts(block) };
}

function toolResult({ toolName, toolCallId, content, isError }: JsonObject): BlockDraft {
  return resultBlock(toolName, toolCallId, content, isError === true);
}

/** A command that the user ran, in the words that pi wraps it in. */
function shellCommand(message: JsonObject): BlockDraft {
  const output = asString(message.output);
  const exitCode = asNumber(message.exitCode);
  const pieces = [`Ran \`${asString(message.command) ?? ''}\``];
  pieces.push(...(output ? ['```', output, '```'] : ['(no output)']));
  if (message.cancelled === true) pieces.push('', '(command cancelled)');
  else if (exitCode) pieces.push('', `Command exited with code ${exitCode}`);
  if (message.truncated === true) pieces.push('', `[Output truncated${whereOutputWent(message)}]`);
  return { kind: 'injected', pieces };
}

function whereOutputWent({ fullOutputPath: path, fullOutputError: error }: JsonObject): string {
  if (typeof path === 'string') return `. Full output: ${path}`;
  return typeof error === 'string' ? `. Could not save the full output: ${error}` : '';
}
