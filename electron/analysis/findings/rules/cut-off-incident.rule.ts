import { INCIDENT_EVENT_TYPES, type IncidentInfo } from '../../../../shared/model/incident';
import { missingEnd } from '../../../../shared/model/incident-end';
import type { Rule } from '../rule';

export default {
  name: 'cut-off-incident',
  title: 'Cut-off incident',
  explanation:
    'The file ends before all that was exported, so losses and findings may be missing. Ask its sender for the whole file.',
  *check({ reader }) {
    const [incident] = reader.events<IncidentInfo>(['incident']);
    if (!incident) return;
    const { steps } = reader.session;
    const events = reader.events([...INCIDENT_EVENT_TYPES, 'chain-break']);
    const message = missingEnd(incident, steps, events.length);
    if (message) yield { severity: 'error', step: Math.max(0, steps - 1), message };
  },
} satisfies Rule;
