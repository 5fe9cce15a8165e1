import { BookOpen, Plus } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { useCall } from '../../app/calls';
import { navigate, updateRoute, useParam, useRoute } from '../../app/router';
import {
  Button,
  EmptyState,
  formatCount,
  IconButton,
  Loaded,
  SafeText,
  SearchInput,
  Split,
  Toolbar,
} from '../../ui';
import { PickList } from '../pick-list';
import { ProcedureEditor, useProcedureDraft } from './procedure-editor';
import { ProcedureView } from './procedure-view';

const MAX_LISTED = 500;

export function ProceduresTab(): ReactNode {
  const [query, setQuery] = useParam('q');
  const selection = useRoute((route) => route.selection);
  const [isCreating, setCreating] = useState(false);
  const found = useCall('memory.procedures', { query: query ?? '', limit: MAX_LISTED, typing: true });
  const selected = selection ?? found.data?.procedures[0]?.filename;
  const [draft] = useProcedureDraft(null);
  const editor = (isCreating || draft) && (
    <ProcedureEditor procedure={null} onClose={() => setCreating(false)} />
  );
  if (found.data?.total === 0) {
    const action = (
      <>
        <Button onClick={() => setCreating(true)}>Write one</Button>
        <Button variant="primary" onClick={() => navigate({ screen: 'memory', tab: 'learning' })}>
          Learn from a session
        </Button>
      </>
    );
    return (
      <>
        <EmptyState icon={BookOpen} title="No procedures yet" action={action}>
          A procedure is a fix or a routine that worked once, kept so that an agent can look it up next time.
        </EmptyState>
        {editor}
      </>
    );
  }
  return (
    <>
      <Split id="memory-procedures" initial={360} min={260}>
        <div className="pane">
          <Toolbar>
            <SearchInput
              className="spacer"
              label="Search procedures"
              maxLength={1000}
              value={query ?? ''}
              onChange={(value) => {
                setQuery(value || null);
                updateRoute({ selection: null });
              }}
            />
            <IconButton icon={Plus} label="New procedure" onClick={() => setCreating(true)} />
          </Toolbar>
          <Loaded query={found}>
            {({ procedures, total }) =>
              procedures.length === 0 ? (
                <EmptyState title="No procedure matches" />
              ) : (
                <>
                  <PickList
                    label="Procedures"
                    rows={procedures}
                    keyOf={({ filename }) => filename}
                    selected={selected}
                  >
                    {({ filename, version, description }) => (
                      <>
                        <span className="row">
                          <span className="mono truncate spacer">{filename}</span>
                          <span className="muted small">v{version}</span>
                        </span>
                        <SafeText as="span" className="muted small truncate" text={description} />
                      </>
                    )}
                  </PickList>
                  {procedures.length === MAX_LISTED && (
                    <p className="padded muted small">
                      The first {MAX_LISTED} of a library of {formatCount(total)}. Search to find the others.
                    </p>
                  )}
                </>
              )
            }
          </Loaded>
        </div>
        {selected && <ProcedureView key={selected} filename={selected} />}
      </Split>
      {editor}
    </>
  );
}
