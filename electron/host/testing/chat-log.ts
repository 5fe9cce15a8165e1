/** A small made-up log in Claude Code's format, for tests that need any log at all. */
export function chatLog(prompt = 'Rename the billing module'): string {
  const common = {
    sessionId: `session-${Buffer.from(prompt).toString('hex').slice(0, 24)}`,
    cwd: '/srv/shop',
    version: '2.0.0',
    isSidechain: false,
  };
  const reply = {
    id: 'msg_1',
    role: 'assistant',
    model: 'test-model',
    content: [{ type: 'text', text: 'Done.' }],
    usage: { input_tokens: 120, output_tokens: 4 },
  };
  const records = [
    {
      type: 'user',
      uuid: 'u1',
      parentUuid: null,
      timestamp: '2026-01-05T10:00:00Z',
      message: { role: 'user', content: prompt },
    },
    { type: 'assistant', uuid: 'a1', parentUuid: 'u1', timestamp: '2026-01-05T10:00:05Z', message: reply },
  ];
  return records.map((record) => `${JSON.stringify({ ...common, ...record })}\n`).join('');
}
