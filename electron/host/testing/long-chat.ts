export const RULE = 'Never touch the billing tables.';

/** An OpenAI-style chat: a rule in its second turn, then one file read a turn, of about 500 tokens. `prefix` keeps several apart. */
export function longChat(turns = 12, prefix = '') {
  return Array.from({ length: turns }, (_, turn) => {
    const path = `src/module${turn}.ts`;
    const call = {
      id: `c${prefix}${turn}`,
      type: 'function',
      function: { name: 'read_file', arguments: JSON.stringify({ path }) },
    };
    return [
      { role: 'user' as const, content: turn === 1 ? prefix + RULE : `Look at part ${prefix}${turn}.` },
      { role: 'assistant' as const, content: null, tool_calls: [call] },
      { role: 'tool' as const, tool_call_id: call.id, content: `// part ${turn}\n`.padEnd(2000, 'code ') },
      { role: 'assistant' as const, content: `Part ${turn} is fine.` },
    ];
  }).flat();
}

/** An OpenAI-style chat in which each turn's command fails, is mended and then passes. `filler` ends each error. */
export function fixingChat(turns: number, filler = '') {
  const run = (id: string, command: string, output: string, exitCode = 0) => [
    {
      role: 'assistant',
      content: null,
      tool_calls: [
        { id, type: 'function', function: { name: 'bash', arguments: JSON.stringify({ command }) } },
      ],
    },
    { role: 'tool', tool_call_id: id, content: `Exit code ${exitCode}\n${output}` },
  ];
  return Array.from({ length: turns }, (_, turn) => [
    { role: 'user', content: `Get check ${turn} to pass.` },
    ...run(`a${turn}`, `make check${turn}`, `Error: Cannot find module 'part${turn}' ${filler}`, 1),
    ...run(`b${turn}`, `npm install part${turn}`, 'added 1 package'),
    ...run(`c${turn}`, `make check${turn}`, 'ok'),
  ]).flat();
}
