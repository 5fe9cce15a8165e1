import { maskStrategy } from './mask';
import { type Cut, type NoRange, type StrategyInput, tokensOf, type WindowMessage } from './strategy';
import { summaryStrategy } from './summary';

/** Masks first, and summarizes only if that leaves the window over its target. */
export function hybridStrategy(input: StrategyInput): Cut | NoRange {
  const masked = maskStrategy(input);
  if (masked.kind === 'no-range') return summaryStrategy(input);
  const messages = [...masked.head, ...masked.tail];
  if (tokensOf(messages) <= input.roomTokens) return masked;

  const cut = summaryStrategy({ ...input, messages });
  if (cut.kind === 'no-range') return masked;
  // The summarizer reads the output itself, not the stubs that were about to replace it.
  const originals = new Map(masked.removed.map((message) => [message.item.step, message]));
  const unmasked = (message: WindowMessage): WindowMessage => originals.get(message.item.step) ?? message;
  return { ...cut, removed: cut.removed.map(unmasked) };
}
