import type { Step } from '../../../shared/model/step';
import { holds, Layout, tailBudget } from './layout';
import type { Cut, NoRange, StrategyInput, WindowMessage } from './strategy';

/** Replaces old tool output by one-line stubs. Calls are not touched, so their arguments stay valid JSON. */
export function maskStrategy(input: StrategyInput): Cut | NoRange {
  const { messages } = input;
  const layout = new Layout(messages);
  // The model has yet to read what follows its last response.
  const unread = messages.findLastIndex(({ step }) => step.type === 'assistant');
  const tailTokens = tailBudget(input);
  const removed: WindowMessage[] = [];
  let tokens = layout.tokens(0);

  const head = messages.map((message, position) => {
    const isOld = layout.tokens(position) > tailTokens;
    if (position > unread || !(isOld || tokens > input.roomTokens)) return message;
    if (!holds(message, 'tool-result') || message.item.stub !== undefined) return message;
    const stub = stubFor(message.step);
    const stubTokens = input.countTokens(stub);
    if (stubTokens >= message.tokens) return message;
    removed.push(message);
    tokens -= message.tokens - stubTokens;
    const item = { step: message.item.step, stub };
    return { item, step: stubbed(message.step, stub, stubTokens), tokens: stubTokens };
  });

  if (removed.length === 0) return { kind: 'no-range', why: 'there is no old tool output left to mask' };
  return {
    kind: 'micro',
    head: head.slice(0, layout.bodyStart),
    tail: head.slice(layout.bodyStart),
    removed,
    tailFrom: null,
    tailChoices: [],
    summary: null,
  };
}

function stubFor({ blocks }: Step): string {
  const characters = blocks.reduce((sum, block) => sum + block.length, 0);
  const what = blocks.some((block) => block.isError) ? 'error output' : 'output';
  return `[${what} masked: ${characters} characters]`;
}

/** A step as the model sees it once pruned. A tool result still answers its call. */
export function stubbed(step: Step, stub: string, tokens: number): Step {
  const blocks = step.blocks.slice(0, 1).map(({ images: _images, unreadable: _unreadable, ...block }) => ({
    ...block,
    text: stub,
    length: stub.length,
    tokens,
  }));
  return { ...step, blocks };
}
