import type { ReactNode } from 'react';
import type { ImportWarning } from '../../shared/model/session';
import { Dialog, formatCount, lastPathPart, SafeText, ScrollArea, Table, visibleText } from '../ui';

const MAX_SHOWN = 500;

export function WarningsDialog({
  warnings,
  action,
  onClose,
}: {
  warnings: ImportWarning[];
  /** What can be done about them. */
  action?: ReactNode;
  onClose(): void;
}): ReactNode {
  return (
    <Dialog title="Import warnings" width={760} onClose={onClose}>
      <p className="muted">Everything else was read.</p>
      <ScrollArea label="Warnings">
        <Table
          label="Import warnings"
          rows={warnings.slice(0, MAX_SHOWN)}
          rowKey={(_, index) => index}
          columns={[
            {
              title: 'File',
              width: '28%',
              cell: ({ file }) => (
                <SafeText as="span" className="pre" title={visibleText(file)} text={lastPathPart(file)} />
              ),
            },
            { title: 'Line', align: 'end', cell: ({ line }) => line },
            {
              title: 'Problem',
              cell: ({ message }) => <SafeText as="span" className="pre" text={message} max={600} />,
            },
          ]}
        />
      </ScrollArea>
      {warnings.length > MAX_SHOWN && (
        <p className="muted">And {formatCount(warnings.length - MAX_SHOWN)} more.</p>
      )}
      {action}
    </Dialog>
  );
}
