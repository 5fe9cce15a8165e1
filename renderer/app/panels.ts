import { create } from 'zustand';

type Panel = 'palette' | 'shortcuts';

/** Which of the frame's own dialogs is open. */
export const usePanel = create<{ panel: Panel | null }>(() => ({ panel: null }));

export function showPanel(panel: Panel | null): void {
  usePanel.setState({ panel });
}
