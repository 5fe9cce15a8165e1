import { FACT_KINDS, type Fact, type FactKind } from './loss';

const HEADINGS: Record<FactKind, string> = {
  instruction: 'My instructions, which still apply',
  'file-edited': 'Files you edited',
  task: 'Open tasks',
  'file-read': 'Files you read',
  error: 'Errors you ran into',
  request: 'What I asked earlier',
  search: 'Searches you ran',
  command: 'Commands you ran',
  url: 'Links',
  identifier: 'Names and ids',
  figure: 'Figures',
};

/** Facts as a message that the user can paste back into the agent. */
export function restoreNote(facts: readonly Fact[]): string {
  const sections = FACT_KINDS.flatMap((kind) => {
    // A later instruction can overrule an earlier one, so they keep their order.
    const chosen = facts.filter((fact) => fact.kind === kind).sort((a, b) => a.sourceStep - b.sourceStep);
    const lines = chosen.map(({ text, failed }) => `- ${text}${failed ? ' (failed)' : ''}`);
    return lines.length === 0 ? [] : [`${HEADINGS[kind]}:\n${lines.join('\n')}`];
  });
  if (sections.length === 0) return '';
  return ['Your context was compacted. Keep these facts from before it in mind.', ...sections].join('\n\n');
}
