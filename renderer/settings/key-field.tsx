import { type ReactNode, useState } from 'react';
import { keyVariableSchema } from '../../shared/model/models';
import { useAction, useCall } from '../app/calls';
import { Badge, Button, TextField } from '../ui';

interface KeyFieldProps {
  variable: string | null;
  error: string | undefined;
  onChange(variable: string | null): void;
}

/** The name under which the key is found. A key can be handed in here, and never comes back. */
export function KeyField({ variable, error, onChange }: KeyFieldProps): ReactNode {
  const valid = keyVariableSchema.safeParse(variable).data;
  const found = useCall('models.hasKey', valid ? { variable: valid } : null, { keepPrevious: false }).data;
  const kept = useCall('shell.keys', {}).data;
  const keep = useAction('shell.setKey');
  const forget = useAction('shell.clearKey');
  const [key, setKey] = useState('');
  const isKept = valid !== undefined && kept?.variables.includes(valid);
  const keepKey = (): void => {
    if (valid && key.trim()) keep.mutate({ variable: valid, key }, { onSuccess: () => setKey('') });
  };
  return (
    <>
      <div className="settings-fields">
        <TextField
          label="Environment variable of the key"
          error={error}
          placeholder="None needed"
          value={variable ?? ''}
          onChange={(value) => onChange(value.trim() || null)}
        />
        {found !== undefined && (
          <div className="row settings-beside">
            <Badge tone={found ? 'success' : 'warning'}>
              {isKept ? 'kept encrypted' : found ? 'key found' : 'no key found'}
            </Badge>
            {isKept && (
              <Button small onClick={() => forget.mutate({ variable: valid })}>
                Forget
              </Button>
            )}
          </div>
        )}
      </div>
      {found === false && kept?.whyNot && <p className="muted small">{kept.whyNot}</p>}
      {valid && kept?.canKeep && (
        <div className="settings-fields">
          <TextField
            label="Or paste the key"
            hint="The system’s keychain encrypts it. It never enters the store."
            type="password"
            autoComplete="off"
            value={key}
            onChange={setKey}
            onKeyDown={(event) => {
              if (event.key !== 'Enter') return;
              event.preventDefault();
              keepKey();
            }}
          />
          <div className="row settings-beside">
            <Button disabled={!key.trim()} busy={keep.isPending} onClick={keepKey}>
              Keep key
            </Button>
          </div>
        </div>
      )}
    </>
  );
}
