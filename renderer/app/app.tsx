import './app.css';
import { QueryClientProvider } from '@tanstack/react-query';
import { Tooltip } from 'radix-ui';
import { type ReactNode, useEffect, useLayoutEffect } from 'react';
import { ConfirmHost } from '../ui/confirm';
import { ErrorBoundary } from '../ui/error-boundary';
import { EmptyState } from '../ui/states';
import { Toasts, toastError } from '../ui/toast';
import { queryClient, usePush } from './calls';
import { loadJobs, noteJob } from './jobs';
import { NavRail } from './nav-rail';
import { contributions } from './registry';
import { useRoute } from './router';
import { Slots } from './slots';

export function App(): ReactNode {
  usePush('job.updated', noteJob);
  useEffect(() => void loadJobs().catch(toastError), []);
  return (
    <QueryClientProvider client={queryClient}>
      <Tooltip.Provider delayDuration={400}>
        <div className="app">
          <NavRail />
          <div className="app-body">
            <CurrentScreen />
            <Slots of={contributions('overlays')} props={{}} />
          </div>
        </div>
        <ConfirmHost />
        <Toasts />
      </Tooltip.Provider>
    </QueryClientProvider>
  );
}

function CurrentScreen(): ReactNode {
  const id = useRoute((route) => route.screen);
  const sessionId = useRoute((route) => route.sessionId);
  const screen = contributions('screens').find((candidate) => candidate.id === id);
  // Ahead of the screen's own effects, which may give a better title.
  useLayoutEffect(() => {
    document.title = screen ? `${screen.title} · Memscope` : 'Memscope';
  }, [screen]);
  return (
    <main className="screen">
      <ErrorBoundary key={id} resetKey={sessionId}>
        {screen ? (
          <screen.component />
        ) : (
          <EmptyState title="There is no such screen" action={<a href="#/library">Go to the Library</a>} />
        )}
      </ErrorBoundary>
    </main>
  );
}
