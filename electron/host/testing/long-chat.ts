export const RULE = 'Never touch the billing tables.';

/** An OpenAI-style chat: a rule in its second turn, then one file read a turn, of about 500 tokens. */
export function longChat(turns = 12) {
  return Array.from({ length: turns }, (_, turn) => {
    const path = `src/module${turn}.ts`;
    const call = {
      id: `c${turn}`,
      type: 'function',
      function: { name: 'read_file', arguments: JSON.stringify({ path }) },
    };
    return [
      { role: 'user' as const, content: turn === 1 ? RULE : `Look at part ${turn}.` },
      { role: 'assistant' as const, content: null, tool_calls: [call] },
      { role: 'tool' as const, tool_call_id: call.id, content: `// part ${turn}\n`.padEnd(2000, 'code ') },
      { role: 'assistant' as const, content: `Part ${turn} is fine.` },
    ];
  }).flat();
}
