import { X } from 'lucide-react';
import type { ReactNode } from 'react';
import { useAction, useCall } from '../app/calls';
import { NotifyButton } from '../app/notifications';
import { Checkbox, IconButton, Problem, SafeText, Section, visibleText } from '../ui';

export function FollowingSection(): ReactNode {
  const status = useCall('live.status', {}).data;
  const save = useAction('live.setSettings');
  const unfollow = useAction('live.unfollow');
  if (!status) return null;
  const settings = { ...status.settings, ...(!save.isError && save.variables?.settings) };
  return (
    <Section title="Following logs">
      <Checkbox
        label="Add sessions as the agents on this machine write them"
        checked={settings.agentFolders}
        onChange={(checked) => save.mutate({ settings: { ...settings, agentFolders: checked } })}
      />
      <div className="row wrap">
        <Checkbox
          label="Tell me when a followed session compacts, and what it lost"
          checked={settings.notify}
          onChange={(checked) => save.mutate({ settings: { ...settings, notify: checked } })}
        />
        {settings.notify && <NotifyButton>Allow notifications</NotifyButton>}
      </div>
      <p className="muted small">
        Files and folders that you open are followed{status.paths.length > 0 ? ':' : ' too.'}
      </p>
      {status.paths.length > 0 && (
        <ul className="box settings-followed" aria-label="Followed paths">
          {status.paths.map((path) => (
            <li key={path} className="row">
              <SafeText as="span" className="spacer mono truncate" title={visibleText(path)} text={path} />
              <IconButton
                icon={X}
                label={`Stop following ${visibleText(path)}`}
                repeats={false}
                onClick={() => unfollow.mutate({ path })}
              />
            </li>
          ))}
        </ul>
      )}
      {status.problems.map(({ path, message }) => (
        <Problem key={path} tone="warning" text={message} />
      ))}
    </Section>
  );
}
