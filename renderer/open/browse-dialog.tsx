import { ArrowUp, FileText, Folder, Upload } from 'lucide-react';
import { type ReactNode, useRef, useState } from 'react';
import type { FolderListing } from '../../shared/api/calls/library';
import { MemscopeError, messageOf } from '../../shared/model/errors';
import { call, useCall } from '../app/calls';
import { useUnsaved } from '../app/unsaved';
import { useOnce } from '../app/use-once';
import {
  Button,
  Dialog,
  EmptyState,
  formatAgo,
  formatBytes,
  IconButton,
  Input,
  Loaded,
  Problem,
  SafeText,
  Spacer,
  VirtualList,
  visibleText,
} from '../ui';
import { importLogs, openFiles } from './opening';

let lastFolder: string | undefined;

/** Null for what may be a file. Rejects where there is nothing at all. */
function listingOf(path: string): Promise<FolderListing | null> {
  return call('library.browse', { path }).catch((error: unknown) => {
    if (error instanceof MemscopeError && ['not-found', 'disconnected'].includes(error.kind)) throw error;
    return null;
  });
}

function openFolder(path: string): void {
  void importLogs({ paths: [path] }, 'library');
}

/** A browser's own file dialog gives no paths, and cannot see the machine at the far end of a tunnel. */
export function BrowseDialog({ onClose }: { onClose(): void }): ReactNode {
  const [path, setPath] = useState(lastFolder);
  const [typed, setTyped] = useUnsaved('path to open');
  const [problem, setProblem] = useState<string | null>(null);
  const query = useCall('library.browse', { path }, { live: false });
  const listing = query.data;
  const picker = useRef<HTMLInputElement>(null);

  function enter(folder: string): void {
    lastFolder = folder;
    setPath(folder);
    setTyped(null);
    setProblem(null);
  }
  /** What was typed and not yet entered, which is what the dialog shows. */
  const target = typed?.trim() || null;
  const submit = useOnce(async (given: string, onFolder: (folder: string) => void) => {
    try {
      const folder = await listingOf(given);
      setTyped(null);
      if (folder) onFolder(folder.path);
      else void importLogs({ paths: [given] }, 'session');
    } catch (error) {
      setProblem(messageOf(error));
    }
  });
  const action = {
    label: 'Open this whole folder',
    disabled: !target && !listing,
    onClick: () => (target ? submit(target, openFolder) : listing && openFolder(listing.path)),
  };
  const footer = (
    <>
      <Button icon={Upload} onClick={() => picker.current?.click()}>
        Upload files…
      </Button>
      <input
        ref={picker}
        type="file"
        multiple
        hidden
        onChange={(event) => void openFiles([...(event.target.files ?? [])])}
      />
      <Spacer />
    </>
  );
  return (
    <Dialog title="Open logs" width={680} onClose={onClose} footer={footer} action={action}>
      <form
        className="row browse-path"
        onSubmit={(event) => {
          event.preventDefault();
          if (target) submit(target, enter);
        }}
      >
        <Input
          className="spacer mono"
          aria-label="Path of a file or folder"
          value={typed ?? listing?.path ?? path ?? ''}
          onChange={(value) => {
            setTyped(value);
            setProblem(null);
          }}
        />
        <IconButton
          icon={ArrowUp}
          label="Parent folder"
          disabled={!listing?.parent}
          onClick={() => listing?.parent && enter(listing.parent)}
        />
      </form>
      <Problem text={problem} />
      <div className="box browse-entries">
        <Loaded query={query}>
          {(found) => <Entries key={found.path} listing={found} onEnter={enter} />}
        </Loaded>
      </div>
    </Dialog>
  );
}

function Entries({ listing, onEnter }: { listing: FolderListing; onEnter(folder: string): void }): ReactNode {
  if (listing.entries.length === 0) return <EmptyState title={`${visibleText(listing.path)} is empty`} />;
  return (
    <VirtualList label="Files and folders" rows={listing.entries} rowHeight={28}>
      {({ name, path, isFolder, bytes, modifiedAt }) => (
        <button
          type="button"
          className="pickable browse-entry"
          onClick={() => (isFolder ? onEnter(path) : void importLogs({ paths: [path] }, 'session'))}
        >
          {isFolder ? <Folder size={14} aria-hidden /> : <FileText size={14} className="muted" aria-hidden />}
          <SafeText as="span" className="truncate" text={name} />
          <span className="muted small number">{isFolder ? '' : formatBytes(bytes)}</span>
          <span className="muted small number">{formatAgo(modifiedAt)}</span>
        </button>
      )}
    </VirtualList>
  );
}
