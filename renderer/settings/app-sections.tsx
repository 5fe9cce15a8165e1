import type { ReactNode } from 'react';
import { memorySettingsSchema } from '../../shared/model/memory';
import { refresh, useAction, useCall, usePush } from '../app/calls';
import { Checkbox, Facts, Input, Section, Segmented, setTheme, useTheme } from '../ui';

export function NotesSection(): ReactNode {
  const saved = useCall('memory.settings', {}).data;
  const save = useAction('memory.setSettings');
  if (!saved) return null;
  const settings = { ...saved, ...(!save.isError && save.variables?.settings) };
  return (
    <Section title="Notes">
      <Checkbox
        label="Save what should last before each compaction"
        checked={settings.flushBeforeCompaction}
        onChange={(checked) => save.mutate({ settings: { ...settings, flushBeforeCompaction: checked } })}
      />
      {/* biome-ignore lint/a11y/noLabelWithoutControl: `Input` is the control */}
      <label className="row wrap">
        Also when a session ends after
        <Input
          key={saved.sessionEndTurns}
          className="settings-turns"
          type="number"
          min={0}
          defaultValue={settings.sessionEndTurns}
          onKeyDown={(event) => event.key === 'Enter' && event.currentTarget.blur()}
          onBlur={({ target }) => {
            const next = memorySettingsSchema.safeParse({
              ...settings,
              sessionEndTurns: target.valueAsNumber,
            }).data;
            if (next) save.mutate({ settings: next });
            else target.value = String(settings.sessionEndTurns);
          }}
        />
        user turns <span className="muted">(0 is never)</span>
      </label>
    </Section>
  );
}

export function AgentServerSection(): ReactNode {
  const server = useCall('shell.agentServer', {}).data;
  const isBrowser = useCall('shell.info', {}).data?.door === 'browser';
  const turn = useAction('shell.setAgentServer');
  usePush('shell.agentServerChanged', () => refresh('shell.agentServer'));
  return (
    <Section title="Live agents">
      <Checkbox
        label="Let agents on this machine connect"
        checked={server?.on ?? false}
        disabled={!server || isBrowser || turn.isPending}
        onChange={(on) => turn.mutate({ on })}
      />
      <p className="muted small">
        {server?.url ? `Listening on ${server.url}. ` : 'It listens on 127.0.0.1 only. '}
        Agents find the address and its token in a file that only you can read.
        {isBrowser && ' This page comes from the same server, so it stays on.'}
      </p>
    </Section>
  );
}

const THEMES = [
  { value: 'system', label: 'System' },
  { value: 'light', label: 'Light' },
  { value: 'dark', label: 'Dark' },
] as const;

export function AppSection(): ReactNode {
  const { choice } = useTheme();
  const info = useCall('shell.info', {}).data;
  return (
    <Section title="This app">
      <div className="settings-facts">
        <Facts
          items={[
            [
              'Theme',
              <Segmented key="theme" label="Theme" value={choice} options={THEMES} onChange={setTheme} />,
            ],
            ['Store', <code key="store">{info?.storeFolder}</code>],
            ['Version', info?.version],
          ]}
        />
      </div>
    </Section>
  );
}
