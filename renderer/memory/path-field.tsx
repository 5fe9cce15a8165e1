import type { ReactNode } from 'react';
import { call, useCall } from '../app/calls';
import { Button, TextField, toastError } from '../ui';

interface PathFieldProps {
  label: string;
  pick: 'files' | 'folder';
  value: string;
  onChange(path: string): void;
}

/** A path on the machine that runs Memscope. Only the desktop app has a native dialog for one. */
export function PathField({ label, pick, value, onChange }: PathFieldProps): ReactNode {
  const isDesktop = useCall('shell.info', {}).data?.door === 'desktop';
  const choose = (): void =>
    void call('shell.pickPaths', { pick }).then(([path]) => path && onChange(path), toastError);
  return (
    <div className="row memory-path">
      <TextField
        label={label}
        className="mono"
        placeholder="A path on the machine that runs Memscope"
        value={value}
        onChange={onChange}
      />
      {isDesktop && <Button onClick={choose}>Choose…</Button>}
    </div>
  );
}
