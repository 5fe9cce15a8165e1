import { MessageCircleQuestionMark, Settings } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { Opinion } from '../../shared/model/diagnosis';
import { call, useCall } from '../app/calls';
import { cancelJob, jobEnd, useJob } from '../app/jobs';
import { navigate } from '../app/router';
import { once } from '../app/use-once';
import {
  Button,
  CodeBlock,
  Dialog,
  LinkButton,
  Loaded,
  Meter,
  Problem,
  plural,
  Section,
  toastError,
} from '../ui';
import { HarmCards } from './harm-card';
import { type Cut, keep, useKept } from './kept';

/** Goes on when the screen is left: the answer is paid for. */
const askFor = once(async (cut: Cut): Promise<void> => {
  const started = await call('loss.opinion', cut);
  keep(cut, { opinion: started });
  // Not awaited, so that one can ask again while a cancelled job is still ending.
  void jobEnd(started).then((ended) => {
    if (ended.state !== 'cancelled') keep(cut, { opinion: ended });
  }, toastError);
});

export function SecondOpinion(cut: Cut): ReactNode {
  const settings = useCall('models.settings', {}).data;
  const job = useJob(useKept(cut).opinion);
  const [isShowingDigest, setShowingDigest] = useState(false);
  const endpoint = settings?.endpoint;
  const whatIsSent = (
    <LinkButton className="small" onClick={() => setShowingDigest(true)}>
      What is sent
    </LinkButton>
  );

  function request(): ReactNode {
    if (job?.state === 'running') {
      const cancel = (): void => {
        cancelJob(job.id);
        keep(cut, { opinion: null });
      };
      return (
        <div className="row" role="status">
          <Meter label="Waiting for the model" width={120} value={0} max={null} />
          <span className="muted spacer">The model is reading the log…</span>
          <Button onClick={cancel}>Cancel</Button>
        </div>
      );
    }
    if (!settings || job?.state === 'done') return null;
    return (
      <div className="row">
        <p className="muted spacer">
          Rules miss some harms.{' '}
          {endpoint
            ? `A model can look for more, in a masked digest that is sent to ${endpoint.baseUrl}.`
            : 'A model can look for more, but none is set up.'}
        </p>
        {endpoint ? (
          <Button icon={MessageCircleQuestionMark} onClick={() => void askFor(cut)}>
            {job?.error ? 'Try again' : 'Ask the model'}
          </Button>
        ) : (
          <Button icon={Settings} onClick={() => navigate({ screen: 'settings' })}>
            Set up a model
          </Button>
        )}
      </div>
    );
  }

  return (
    <Section title="Second opinion" aside={whatIsSent}>
      {job?.state === 'failed' && <Problem text={job.error?.message} max={1000} />}
      {request()}
      {job?.result && <Answer {...job.result} onDiscard={() => keep(cut, { opinion: null })} />}
      {isShowingDigest && <DigestDialog cut={cut} onClose={() => setShowingDigest(false)} />}
    </Section>
  );
}

function Answer({ harms, dropped, onDiscard }: Opinion & { onDiscard(): void }): ReactNode {
  return (
    <>
      <div className="row">
        <p className="spacer" role="status">
          The model found {harms.length === 0 ? 'no harm' : plural(harms.length, 'harm')}.{' '}
          <span className="muted">
            {dropped > 0 && `Memscope dropped ${plural(dropped, 'claim')} that the log does not back. `}
            The verdict is the rules’ own.
          </span>
        </p>
        <Button small onClick={onDiscard}>
          Discard
        </Button>
      </div>
      <HarmCards harms={harms} />
    </>
  );
}

function DigestDialog({ cut, onClose }: { cut: Cut; onClose(): void }): ReactNode {
  const query = useCall('loss.digest', cut, { keepPrevious: false });
  return (
    <Dialog title="What a second opinion sends" width={860} onClose={onClose}>
      <Loaded query={query}>
        {({ digest }) => (
          <>
            <p className="muted">
              These {plural(digest.length, 'character')} go to the model, with a request to find harms in
              them. Nothing is sent until you ask. Secrets are masked by rules, which can miss some.
            </p>
            {/* biome-ignore lint/a11y/noNoninteractiveTabindex: what scrolls must take focus */}
            <div className="digest" tabIndex={0}>
              <CodeBlock text={digest} />
            </div>
          </>
        )}
      </Loaded>
    </Dialog>
  );
}
