import type { ReactNode } from 'react';
import type { StepPreview } from '../../../shared/api/calls/session';
import type { Compaction } from '../../../shared/model/compaction';
import { isLeftOut, LEFT_OUT_TEXT } from '../../../shared/model/incident';
import { presenceIn } from '../../../shared/model/window';
import { usePacedCall } from '../../app/calls';
import { contributions } from '../../app/registry';
import { setStep } from '../../app/router';
import { Slots } from '../../app/slots';
import {
  Facts,
  formatCount,
  KindLabel,
  LinkButton,
  Loaded,
  NotLogged,
  plural,
  SafeText,
  Section,
  Time,
  Tokens,
} from '../../ui';
import { compactionName } from '../compaction-name';
import { compactionAt } from '../cursor';
import { compareFrom, type TranscriptTabProps } from '../selection';

const PRESENCE = { present: 'yes', pruned: 'only as a stub', absent: 'no' };

function recorded(value: number | null | undefined): ReactNode {
  return <Tokens value={value} provenance="recorded" labelled />;
}

export function StepPanel(props: TranscriptTabProps): ReactNode {
  const { session, overview, selected } = props;
  const query = usePacedCall('session.steps', { id: session.id, fromStep: selected, count: 1 });
  const compaction = compactionAt(overview.compactions, selected);
  return (
    <>
      <Loaded query={query}>{([preview]) => preview && <StepFacts {...props} preview={preview} />}</Loaded>
      {compaction && <CompactionFacts compaction={compaction} />}
      <Slots of={contributions('inspectorSections')} props={{ session, overview, step: selected }} />
    </>
  );
}

function StepFacts({
  preview,
  step,
  selected,
  window,
}: TranscriptTabProps & { preview: StepPreview }): ReactNode {
  const { call, blocks } = preview;
  const moveCursor = (
    <LinkButton className="small" onClick={() => setStep(selected)}>
      Move the cursor here
    </LinkButton>
  );
  if (isLeftOut(preview)) {
    return (
      <Section title={`Step ${preview.step}`} aside={selected !== step && moveCursor}>
        <span className="not-logged">{LEFT_OUT_TEXT}</span>
      </Section>
    );
  }
  return (
    <>
      <Section title={`Step ${preview.step}`} aside={selected !== step && moveCursor}>
        <Facts
          items={[
            ['Role', preview.type],
            ['Time', <Time key="value" value={preview.time} />],
            ['Source line', preview.line === null ? 'none' : formatCount(preview.line)],
            window.data !== undefined && [
              'In the window',
              preview.sent
                ? PRESENCE[presenceIn(window.data.entries, preview.step)]
                : 'no, it was never sent',
            ],
          ]}
        />
        {blocks.map((block, index) => (
          // biome-ignore lint/suspicious/noArrayIndexKey: a block's index is its address
          <div key={index} className="row">
            <KindLabel kind={block.kind} />
            <SafeText as="span" className="truncate spacer" text={block.tool ?? ''} max={100} />
            <span className="muted small number">{plural(block.length, 'character')}</span>
            <Tokens value={block.tokens} provenance="estimated" />
          </div>
        ))}
      </Section>
      {preview.type === 'assistant' && (
        <Section title="Model call">
          <Facts
            items={[
              [
                'Model',
                call?.model ? (
                  <SafeText key="value" text={call.model} max={200} />
                ) : (
                  <NotLogged key="value" />
                ),
              ],
              ['Context', recorded(call?.contextTokens)],
              ['Read from cache', recorded(call?.cachedTokens)],
              ['Written to cache', recorded(call?.cacheWriteTokens)],
              ['Output', recorded(call?.outputTokens)],
            ]}
          />
        </Section>
      )}
    </>
  );
}

function CompactionFacts({ compaction }: { compaction: Compaction }): ReactNode {
  const showDiff = (): void => {
    setStep(compaction.step);
    compareFrom(Math.max(0, compaction.step - 1));
  };
  return (
    <Section
      title={compactionName(compaction)}
      aside={
        <LinkButton className="small" onClick={showDiff}>
          Show the diff
        </LinkButton>
      }
    >
      <Facts
        items={[
          ['Trigger', compaction.trigger ?? <NotLogged key="value" />],
          ['Last call before', recorded(compaction.tokensBefore)],
          ['First call after', recorded(compaction.tokensAfter)],
          compaction.recordedTokensAfter === undefined
            ? ['Agent’s own figure', recorded(compaction.recordedTokensBefore)]
            : [
                'Memscope’s count',
                <span key="value">
                  <Tokens value={compaction.recordedTokensBefore} provenance="estimated" /> →{' '}
                  <Tokens value={compaction.recordedTokensAfter} provenance="estimated" />
                </span>,
              ],
          compaction.recordedTokensSaved !== undefined && ['Saved', recorded(compaction.recordedTokensSaved)],
          ['Summary', compaction.summaryState],
        ]}
      />
    </Section>
  );
}
