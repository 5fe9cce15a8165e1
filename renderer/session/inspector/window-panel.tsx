import type { ReactNode } from 'react';
import { formatCompact, formatPercent, KindBar, Loaded, NotLogged, Section, Tokens } from '../../ui';
import type { TranscriptTabProps } from '../selection';
import { SizeBreakdown } from '../size-breakdown';
import { BlockList } from './block-list';

export function WindowPanel({ session, window, selected }: TranscriptTabProps): ReactNode {
  const limit = session.limitTokens;
  return (
    <Loaded query={window}>
      {({ step, size, recorded, largest }) => (
        <>
          <Section title={`Window after step ${step}`}>
            <div className="row window-total">
              <strong>
                <Tokens value={size.total} provenance="estimated" labelled />
              </strong>
              <span className="spacer" />
              {limit ? (
                <span className="muted small number">
                  {formatPercent(size.total / limit)} of {formatCompact(limit)}
                </span>
              ) : (
                <span className="muted small">
                  limit <NotLogged />
                </span>
              )}
            </div>
            <KindBar size={size} max={limit ?? size.total} />
            <SizeBreakdown size={size} />
            <div className="row window-recorded">
              <span className="muted spacer">
                {recorded ? `Recorded for the call at step ${recorded.step}` : 'Recorded for this window'}
              </span>
              {recorded ? (
                <Tokens
                  value={recorded.tokens}
                  provenance={session.origin === 'simulated' ? 'simulated' : 'recorded'}
                />
              ) : (
                <NotLogged />
              )}
            </div>
          </Section>
          {largest.length > 0 && (
            <Section title="Largest items">
              <BlockList blocks={largest} selected={selected} />
            </Section>
          )}
        </>
      )}
    </Loaded>
  );
}
