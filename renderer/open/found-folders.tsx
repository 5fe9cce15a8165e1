import type { ReactNode } from 'react';
import { useCall } from '../app/calls';
import { Button, formatAgo, formatBytes, Loaded, plural, SafeText } from '../ui';
import { importLogs } from './opening';

export function FoundFolders(): ReactNode {
  const query = useCall('library.discover', {}, { live: false });
  const open = (paths: string[]): void => void importLogs({ paths }, 'library');
  return (
    <Loaded query={query}>
      {(folders) =>
        folders.length === 0 ? (
          <p className="muted">No agent’s usual log folder was found on this machine.</p>
        ) : (
          <div className="found">
            {folders.map(({ agent, path, files, bytes, lastModifiedAt }) => (
              <div key={path} className="row found-folder">
                <div className="spacer truncate">
                  <strong>{agent}</strong>{' '}
                  <span className="muted small">
                    {plural(files, 'file')} · {formatBytes(bytes)} · {formatAgo(lastModifiedAt)}
                  </span>
                  <SafeText as="div" className="muted mono truncate" text={path} />
                </div>
                <Button aria-label={`Import ${agent} logs`} onClick={() => open([path])}>
                  Import
                </Button>
              </div>
            ))}
            {folders.length > 1 && (
              <div className="row found-folder">
                <span className="spacer muted small">
                  Memscope keeps its own copy, and never changes these files.
                </span>
                <Button onClick={() => open(folders.map(({ path }) => path))}>Import all</Button>
              </div>
            )}
          </div>
        )
      }
    </Loaded>
  );
}
