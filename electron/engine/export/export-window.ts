import { MemscopeError } from '../../../shared/model/errors';
import type { WindowExport, WindowExportFormat } from '../../../shared/model/window-export';
import { maskedStep, sessionMasker } from '../../analysis/export/session-masker';
import type { SessionReader } from '../../store/session-reader';
import { inertJson } from '../../support/inert-text';
import { estimateTokens } from '../../support/tokens';
import { toAnthropic } from '../../wire/write/anthropic';
import { toConversation } from '../../wire/write/conversation';
import { toOpenAi } from '../../wire/write/openai';
import { readMessages } from '../live-window';
import { toHandOffNote } from './hand-off';
import { toClaudeCodeSession, toPiSession } from './session-files';

/** The window after `step`, by default the last. */
export function exportWindow(reader: SessionReader, format: WindowExportFormat, step?: number): WindowExport {
  const messages = readMessages(reader, reader.window(step), estimateTokens, 1);
  const conversation = toConversation(messages.map((message) => message.step));
  if (conversation.length === 0) throw new MemscopeError('refused', 'This window holds nothing to save.');
  const { title, project, model } = reader.session;
  const facts = {
    title: title ?? 'From Memscope',
    project: project ?? process.cwd(),
    model: model ?? 'unknown',
    now: Date.now(),
  };
  const json = (value: unknown): string => `${inertJson(value, 2)}\n`;
  switch (format) {
    case 'openai':
      return { filename: 'openai-messages.json', text: json(toOpenAi(conversation).messages) };
    case 'anthropic': {
      const body = toAnthropic(conversation);
      // That API keeps the system prompt beside the array.
      return { filename: 'anthropic-messages.json', text: json(body.system ? body : body.messages) };
    }
    case 'pi':
      return toPiSession(conversation, facts);
    case 'claude-code':
      return toClaudeCodeSession(conversation, facts);
    case 'note': {
      // A note is passed on, where the other formats are for an agent to go on with.
      const masker = sessionMasker(reader);
      const masked = toConversation(messages.map(({ step }) => maskedStep(masker, step)));
      return { filename: 'hand-off.md', text: toHandOffNote(masked) };
    }
  }
}
