import './share.css';
import { Share } from 'lucide-react';
import type { ReactNode } from 'react';
import { create } from 'zustand';
import type { Feature, SessionProps } from '../app/feature';
import { IconButton } from '../ui';
import { ExportDialog } from './export-dialog';
import { IncidentBadge } from './incident-badge';

/** The session whose dialog is open. */
const useExporting = create<{ id: string | null }>(() => ({ id: null }));

function ExportAction(props: SessionProps): ReactNode {
  const { id, steps } = props.session;
  const isOpen = useExporting((exporting) => exporting.id === id);
  return (
    <>
      <IconButton
        icon={Share}
        label="Export"
        keys="mod+e"
        disabled={steps === 0}
        onClick={() => useExporting.setState({ id })}
      />
      {isOpen && steps > 0 && <ExportDialog {...props} onClose={() => useExporting.setState({ id: null })} />}
    </>
  );
}

export default {
  sessionActions: [
    { id: 'incident', order: 1, component: IncidentBadge },
    { id: 'export', order: 90, component: ExportAction },
  ],
  commands: [
    {
      id: 'export-session',
      title: 'Export or share this session…',
      icon: Share,
      keys: 'mod+e',
      order: 60,
      when: (route) => route.screen === 'session',
      run: (route) => useExporting.setState({ id: route.sessionId }),
    },
  ],
} satisfies Feature;
