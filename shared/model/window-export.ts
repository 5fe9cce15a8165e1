export const WINDOW_EXPORT_FORMATS = ['openai', 'anthropic', 'pi', 'claude-code', 'note'] as const;
export type WindowExportFormat = (typeof WINDOW_EXPORT_FORMATS)[number];

export const WINDOW_EXPORT_NAMES: Record<WindowExportFormat, string> = {
  openai: 'OpenAI messages',
  anthropic: 'Anthropic messages',
  pi: 'pi session',
  'claude-code': 'Claude Code session',
  note: 'Hand-off note',
};

/** A window as a file that an API, an agent or a person can go on from. */
export interface WindowExport {
  filename: string;
  text: string;
}
