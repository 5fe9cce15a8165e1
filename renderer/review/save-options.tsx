import { Copy, Download } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { WINDOW_EXPORT_NAMES, type WindowExportFormat } from '../../shared/model/window-export';
import { call } from '../app/calls';
import { saveFile } from '../app/save-file';
import { Button, CopyButton, copyText, toastError } from '../ui';

interface WindowAt {
  id: string;
  step: number;
}

type FileFormat = Exclude<WindowExportFormat, 'note'>;

const FILES: { format: FileFormat; about: string; resume?: string }[] = [
  { format: 'openai', about: 'An array for Chat Completions, with every tool call answered.' },
  {
    format: 'anthropic',
    about: 'An array for the Messages API, beside the system prompt if the log has one.',
  },
  { format: 'pi', about: 'A new session file, for pi --session.', resume: 'pi --session' },
  { format: 'claude-code', about: 'A new session file, for claude --resume.', resume: 'claude --resume' },
];

export function copyHandOff(window: WindowAt): Promise<void> {
  return copyText(async () => (await call('engine.export', { ...window, format: 'note' })).text);
}

/** As one word of a POSIX shell. */
function quoted(path: string): string {
  return /^[\w./-]+$/.test(path) ? path : `'${path.replaceAll("'", "'\\''")}'`;
}

/** The ways to take a window somewhere else. */
export function SaveOptions({ window }: { window: WindowAt }): ReactNode {
  const [saved, setSaved] = useState<Partial<Record<FileFormat, string>>>({});
  async function save(format: FileFormat): Promise<void> {
    const { filename, text } = await call('engine.export', { ...window, format });
    const file = await saveFile(filename, text);
    if (file)
      setSaved((earlier) => ({ ...earlier, [format]: file.path ? quoted(file.path) : `./${filename}` }));
  }
  return (
    <div className="stack save-options">
      <div className="row">
        <Option
          name={WINDOW_EXPORT_NAMES.note}
          about="Markdown to paste into any agent, with long tool output cut short."
        />
        <Button icon={Copy} aria-label="Copy a hand-off note" onClick={() => void copyHandOff(window)}>
          Copy
        </Button>
      </div>
      {FILES.map(({ format, about, resume }) => (
        <div key={format} className="row wrap">
          <Option name={WINDOW_EXPORT_NAMES[format]} about={about} />
          <Button
            icon={Download}
            aria-label={`Save as ${WINDOW_EXPORT_NAMES[format]}`}
            onClick={() => void save(format).catch(toastError)}
          >
            Save
          </Button>
          {resume && saved[format] && (
            <div className="row save-command">
              <code className="spacer pre">{`${resume} ${saved[format]}`}</code>
              <CopyButton label="Copy the command" text={`${resume} ${saved[format]}`} />
            </div>
          )}
        </div>
      ))}
      <p className="muted small">
        Thinking and images are left out. Secrets are masked in the hand-off note, and stay in the files.
      </p>
    </div>
  );
}

function Option({ name, about }: { name: string; about: string }): ReactNode {
  return (
    <div className="spacer">
      <strong>{name}</strong>
      <div className="muted small">{about}</div>
    </div>
  );
}
