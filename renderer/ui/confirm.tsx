import type { ReactNode } from 'react';
import { create } from 'zustand';
import { Button } from './button';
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
  const footer = (
    <>
      <Button onClick={() => open.answer(false)}>Cancel</Button>
      <Button variant={open.danger ? 'danger' : 'primary'} onClick={() => open.answer(true)}>
        {open.action}
      </Button>
    </>
  );
  return (
    <Dialog title={open.title} width={440} onClose={() => open.answer(false)} footer={footer}>
      <div className="pre">{open.message}</div>
    </Dialog>
  );
}
