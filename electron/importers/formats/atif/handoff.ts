import { asObject, asObjects, asString, type JsonObject } from '../../../support/json';
import { type BlockDraft, textBlocks } from '../../../wire/blocks';

/**
 * Terminus-2 compacts with three subagents. One writes a summary, one reads it and asks questions, and
 * one answers them. The agent goes on with its first message, the summary, the questions and the answers.
 */

const HANDOFF_START = 'Performed context summarization';
const ANSWERS_START = 'Here are the answers the other agent provided';
const SUMMARY_HEADING = /\**Summary from Previous Agent:\**\s*/;
const SCREEN_HEADING = /\**Current Terminal Screen:/;

export function isHandoff(step: JsonObject): boolean {
  return asString(step.message)?.startsWith(HANDOFF_START) ?? false;
}

export function isAnswers(step: JsonObject): boolean {
  return asString(step.message)?.startsWith(ANSWERS_START) ?? false;
}

/** The summary and the questions, which only the trajectory of the subagent that asked holds. */
export function questionBlocks(trajectory: unknown): BlockDraft[] {
  const prompt = asString(lastMessage(trajectory, 'user')) ?? '';
  const heading = SUMMARY_HEADING.exec(prompt);
  const from = heading ? heading.index + heading[0].length : 0;
  const length = prompt.slice(from).search(SCREEN_HEADING);
  const to = length === -1 ? prompt.length : from + length;
  return [
    ...textBlocks('injected', prompt.slice(0, from).trimEnd()),
    ...textBlocks('summary', prompt.slice(from, to).trimEnd()),
    ...textBlocks('injected', prompt.slice(to)),
    ...textBlocks('reply', lastMessage(trajectory, 'agent')),
  ];
}

export function lastMessage(trajectory: unknown, source: 'user' | 'agent'): unknown {
  const steps = asObjects(asObject(trajectory).steps);
  return steps.findLast((step) => step.source === source)?.message;
}
