export const jsonLines = (records: unknown[]) =>
  `${records.map((record) => JSON.stringify(record)).join('\n')}\n`;

/** A chat whose step N reads "<topic> message N". A longer one begins with the same bytes. */
export function chatLog(topic: string, steps: number) {
  return jsonLines(
    Array.from({ length: steps }, (_, step) => ({
      role: step % 2 ? 'assistant' : 'user',
      content: `${topic} message ${step}`,
    })),
  );
}

/** A prompt, a tool call, its result and a reply. */
export function toolLog(result: string, reply = 'Done.') {
  const call = {
    id: 'call_1',
    type: 'function',
    function: { name: 'read_file', arguments: '{"path":"build.log"}' },
  };
  return jsonLines([
    { role: 'user', content: 'Why did the build fail?' },
    { role: 'assistant', content: null, tool_calls: [call] },
    { role: 'tool', tool_call_id: 'call_1', content: result },
    { role: 'assistant', content: reply },
  ]);
}
