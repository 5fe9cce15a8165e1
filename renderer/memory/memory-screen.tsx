import { FolderOutput } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { useCall } from '../app/calls';
import { navigate, useRoute } from '../app/router';
import { Button, Count, Spacer, Tabs, Toolbar } from '../ui';
import { ExportMemoryDialog } from './export-memory-dialog';
import { LearningTab } from './learning/learning-tab';
import { NotesTab } from './notes/notes-tab';
import { ProceduresTab } from './procedures/procedures-tab';

export function MemoryScreen(): ReactNode {
  const chosen = useRoute((route) => route.tab);
  const [isExporting, setExporting] = useState(false);
  const notes = useCall('memory.notes', {}).data?.flatMap(({ entries }) => entries).length;
  const procedures = useCall('memory.procedures', { limit: 1 }).data?.total;
  const unfinished = useCall('memory.learnJobs', {}).data?.filter(({ state }) => state !== 'done').length;
  const tabs = [
    { id: 'notes', title: 'Notes', count: notes, Panel: NotesTab },
    { id: 'procedures', title: 'Procedures', count: procedures, Panel: ProceduresTab },
    { id: 'learning', title: 'Learning', count: unfinished, Panel: LearningTab },
  ] as const;
  const { id, title, Panel } = tabs.find((tab) => tab.id === chosen) ?? tabs[0];
  return (
    <>
      <Toolbar className="memory-header">
        <h1>Memory</h1>
        <Tabs
          label="Kinds of memory"
          value={id}
          options={tabs.map((tab) => ({
            value: tab.id,
            label: (
              <>
                {tab.title}
                <Count value={tab.count} />
              </>
            ),
          }))}
          onChange={(tab) => navigate({ screen: 'memory', tab })}
        />
        <Spacer />
        <Button icon={FolderOutput} onClick={() => setExporting(true)}>
          Export…
        </Button>
      </Toolbar>
      <div className="pane" role="tabpanel" aria-label={title}>
        <Panel />
      </div>
      {isExporting && <ExportMemoryDialog onClose={() => setExporting(false)} />}
    </>
  );
}
