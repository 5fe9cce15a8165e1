import './share.css';
import { Share } from 'lucide-react';
import { type ReactNode, useEffect } from 'react';
import { create } from 'zustand';
import type { Feature, SessionProps } from '../app/feature';
import { IconButton } from '../ui';
import { ExportDialog } from './export-dialog';
import { IncidentBadge } from './incident-badge';

/** The session whose dialog is open. */
const useExporting = create<{ id: string | null }>(() => ({ id: null }));

const close = (): void => useExporting.setState({ id: null });

function ExportAction(props: SessionProps): ReactNode {
  const { id, steps } = props.session;
  const isOpen = useExporting((exporting) => exporting.id === id);
  // Left by Back, the dialog must not be waiting when the session is next opened.
  useEffect(() => close, []);
  return (
    <>
      <IconButton
        icon={Share}
        label="Export"
        keys="mod+e"
        disabled={steps === 0}
        onClick={() => useExporting.setState({ id })}
      />
      {isOpen && steps > 0 && <ExportDialog {...props} onClose={close} />}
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
