import type { ReactNode } from 'react';
import { create } from 'zustand';
import { Dialog } from './dialog';

interface Question {
  title: string;
  message: ReactNode;
  /** The label of the button that agrees, such as "Delete". */
  action: string;
  danger?: boolean;
}

const useQuestion = create<{ open: (Question & { answer(agreed: boolean): void }) | null }>(() => ({
  open: null,
}));

export function confirm(question: Question): Promise<boolean> {
  useQuestion.getState().open?.answer(false);
  return new Promise((resolve) => {
    const answer = (agreed: boolean): void => {
      useQuestion.setState({ open: null });
      resolve(agreed);
    };
    useQuestion.setState({ open: { ...question, answer } });
  });
}

export function ConfirmHost(): ReactNode {
  const { open } = useQuestion();
  if (!open) return null;
  return (
    <Dialog
      title={open.title}
      width={440}
      onClose={() => open.answer(false)}
      action={{
        label: open.action,
        variant: open.danger ? 'danger' : 'primary',
        onClick: () => open.answer(true),
      }}
    >
      <div className="pre">{open.message}</div>
    </Dialog>
  );
}
