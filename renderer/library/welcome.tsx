import { FilePlus2, FlaskConical, FolderOpen } from 'lucide-react';
import type { ReactNode } from 'react';
import { FoundFolders } from '../open/found-folders';
import { chooseLogs, openDemo } from '../open/opening';
import { Button, ScrollArea } from '../ui';

/** The Library while it is empty. */
export function Welcome(): ReactNode {
  return (
    <ScrollArea label="Welcome">
      <div className="stack welcome">
        <div className="stack">
          <h1>See what your agent saw</h1>
          <p className="muted">
            Open an agent’s log to read its context window at any step, to find out whether a compaction hurt,
            and to give back what it lost.
          </p>
        </div>
        <div className="row wrap">
          <Button variant="primary" icon={FilePlus2} onClick={() => void chooseLogs('files')}>
            Open logs…
          </Button>
          <Button icon={FolderOpen} onClick={() => void chooseLogs('folder')}>
            Open a folder…
          </Button>
          <span className="muted">or drop them anywhere in this window</span>
        </div>
        <section className="stack">
          <h2 className="section-title">Found on this machine</h2>
          <FoundFolders />
        </section>
        <section className="stack">
          <h2 className="section-title">No log at hand?</h2>
          <div className="row found found-folder">
            <span className="spacer">A made-up session to look around in. No real agent wrote it.</span>
            <Button icon={FlaskConical} onClick={() => void openDemo()}>
              Open the demo
            </Button>
          </div>
        </section>
      </div>
    </ScrollArea>
  );
}
