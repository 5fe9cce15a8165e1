import { type ReactNode, useState } from 'react';
import { CONNECTION_TEST_PROMPT } from '../../shared/api/calls/models';
import type { ModelSettings } from '../../shared/model/models';
import { useCall, usePacedCall } from '../app/calls';
import { CodeBlock, Field, Notice, Section, TextArea } from '../ui';

const REQUESTS = [
  [
    'summary',
    'A summary',
    'The messages that leave the window, tool output included, and the previous summary.',
  ],
  ['flush', 'A flush of notes', 'The window, newest first as far as it fits, and both lists of notes.'],
  [
    'learn',
    'Learning',
    'The whole session or file that you choose, and any stored procedure or trajectory that the model asks for.',
  ],
  ['test', 'A connection test', 'One fixed line, and one tool to call.'],
] as const;

export function WhatIsSent({ saved: { endpoint } }: { saved: ModelSettings }): ReactNode {
  const prompts = { ...useCall('models.prompts', {}).data, test: CONNECTION_TEST_PROMPT };
  return (
    <>
      <Section title="What will be sent">
        <Notice tone={endpoint ? 'accent' : 'success'}>
          {endpoint
            ? `Text goes to ${endpoint.baseUrl} and nowhere else. Opening and analysing logs sends nothing.`
            : 'No model is set up, so no text leaves this machine. With one, these would be sent:'}
        </Notice>
        {REQUESTS.map(([name, title, content]) => (
          <div key={name} className="settings-request">
            <h3>{title}</h3>
            <p className="muted">{content}</p>
            <details>
              <summary className="small">Show the instructions</summary>
              <CodeBlock text={prompts[name] ?? ''} />
            </details>
          </div>
        ))}
        <div className="settings-request">
          <h3>A second opinion</h3>
          <p className="muted">
            A digest of the messages around one compaction, and its summary. The Compaction tab shows it
            before you ask.
          </p>
        </div>
      </Section>
      <MaskingTrial />
    </>
  );
}

function MaskingTrial(): ReactNode {
  const [text, setText] = useState('');
  const masked = usePacedCall('models.mask', text ? { text } : null).data;
  return (
    <Section title="Secrets are masked first">
      <p className="muted">
        Rules find secrets by their shape or their name, and can miss some. They do not find personal data.
      </p>
      <Field label="Try a text" hint="It stays on this machine.">
        <TextArea rows={3} className="mono" maxLength={100_000} value={text} onChange={setText} />
      </Field>
      {text && masked && <CodeBlock text={masked.text} />}
    </Section>
  );
}
