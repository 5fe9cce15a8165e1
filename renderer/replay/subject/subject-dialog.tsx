import { FileCode, Play } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { create } from 'zustand';
import { messageOf } from '../../../shared/model/errors';
import { typedNumber } from '../../../shared/model/option-schemas';
import { parseReplaySpec } from '../../../shared/model/replay';
import { DEFAULT_REPLAY_BUDGET } from '../../../shared/model/replay-engine';
import {
  DEFAULT_SUBJECT_TIMEOUT,
  OPTIONAL_INVARIANTS,
  parseSubjectSettings,
  SUBJECT_INVARIANTS,
} from '../../../shared/model/replay-subject';
import { useAction, useCall } from '../../app/calls';
import { navigate, useParam } from '../../app/router';
import { useOnce } from '../../app/use-once';
import {
  Button,
  Checkbox,
  CopyButton,
  Dialog,
  Problem,
  SafeText,
  SelectField,
  SessionOptions,
  TextField,
} from '../../ui';
import './subject.css';

const TITLE = 'Test your own compactor';
const COMMAND = 'memscope replay --synthetic --subject compactor.mjs --record';
const FORM_ID = 'subject-form';

/** Outlives the dialog, so that a mended file is run again with two clicks. */
const useUnsaved = create(() => ({
  file: null as string | null,
  log: '',
  messages: '2000',
  seed: '1',
  budget: String(DEFAULT_REPLAY_BUDGET),
  timeout: String(DEFAULT_SUBJECT_TIMEOUT),
  rules: 'openai',
  chaos: false,
  skip: [] as string[],
}));

function Contract(): ReactNode {
  return (
    <>
      <p>
        A subject is a module that compacts messages in OpenAI's chat shape. It runs as you, in a process of
        its own.
      </p>
      <code className="small">
        {'export default (messages, { budgetTokens, countTokens, summarize }) => messages'}
      </code>
    </>
  );
}

function InBrowser({ onClose }: { onClose(): void }): ReactNode {
  return (
    <Dialog title={TITLE} width={620} onClose={onClose} footer={<Button onClick={onClose}>Done</Button>}>
      <div className="stack">
        <Contract />
        <p>
          A web page may not name code to run, so start it in a terminal. Its run then appears in this list.
        </p>
        <div className="row">
          <code className="spacer small">{COMMAND}</code>
          <CopyButton text={COMMAND} label="Copy the command" />
        </div>
      </div>
    </Dialog>
  );
}

function Settings(): ReactNode {
  const draft = useUnsaved();
  const { log, rules, chaos, skip } = draft;
  const sessions = useCall('library.sessions', {}).data ?? [];
  const turn = (name: string, on: boolean): void =>
    useUnsaved.setState({ skip: on ? skip.filter((other) => other !== name) : [...skip, name] });
  const numberField = (label: string, name: 'messages' | 'seed' | 'budget' | 'timeout'): ReactNode => (
    <TextField
      label={label}
      inputMode="numeric"
      value={draft[name]}
      onChange={(value) => useUnsaved.setState({ [name]: value })}
    />
  );
  return (
    <>
      <div className="replay-fields">
        <SelectField label="Log" value={log} onChange={(value) => useUnsaved.setState({ log: value })}>
          <option value="">Synthetic</option>
          <SessionOptions sessions={sessions} />
        </SelectField>
        {numberField('Budget in tokens', 'budget')}
        {log === '' && numberField('Messages', 'messages')}
        {numberField('Seed', 'seed')}
        <SelectField label="Valid for" value={rules} onChange={(rules) => useUnsaved.setState({ rules })}>
          <option value="openai">OpenAI chat</option>
          <option value="anthropic">Anthropic</option>
        </SelectField>
        {numberField('Seconds for one call', 'timeout')}
      </div>
      <Checkbox
        label="Chaos: a summarizer that fails or says nothing"
        checked={chaos}
        onChange={(chaos) => useUnsaved.setState({ chaos })}
      />
      <fieldset className="replay-fields subject-invariants">
        <legend className="field-label">Invariants to check</legend>
        {OPTIONAL_INVARIANTS.map((name) => (
          <Checkbox
            key={name}
            label={name}
            title={SUBJECT_INVARIANTS[name]}
            checked={!skip.includes(name)}
            onChange={(checked) => turn(name, checked)}
          />
        ))}
      </fieldset>
    </>
  );
}

function OnDesktop({ onClose }: { onClose(): void }): ReactNode {
  const file = useUnsaved((draft) => draft.file);
  const [problem, setProblem] = useState<string | null>(null);
  const pick = useAction('shell.pickSubject');
  const start = useAction('shell.replaySubject', { quiet: true });

  const submit = useOnce(async () => {
    if (file === null) return;
    const { log, messages, seed, budget, timeout, rules, chaos, skip } = useUnsaved.getState();
    try {
      const spec = parseReplaySpec({
        source:
          log === '' ? { type: 'synthetic', messages: typedNumber(messages) } : { type: 'session', id: log },
        seed: typedNumber(seed),
        summarizer: 'offline',
        chaos,
        engine: { budget: typedNumber(budget) },
      });
      const settings = parseSubjectSettings({ timeoutSeconds: typedNumber(timeout), rules, skip });
      const { id } = await start.mutateAsync({ file, spec, settings });
      navigate({ screen: 'replay', params: { run: id } });
    } catch (error) {
      setProblem(messageOf(error));
    }
  });

  const startButton = (
    <Button
      type="submit"
      form={FORM_ID}
      variant="primary"
      icon={Play}
      disabled={file === null}
      busy={start.isPending}
    >
      Run the subject
    </Button>
  );
  return (
    <Dialog title={TITLE} width={620} onClose={onClose} footer={startButton}>
      <form
        id={FORM_ID}
        className="stack subject-form"
        onChange={() => setProblem(null)}
        onSubmit={(event) => {
          event.preventDefault();
          submit();
        }}
      >
        <Contract />
        <div className="row">
          <Button
            icon={FileCode}
            busy={pick.isPending}
            onClick={() =>
              pick.mutate({}, { onSuccess: (picked) => picked && useUnsaved.setState({ file: picked }) })
            }
          >
            Choose a file…
          </Button>
          <SafeText as="span" className="muted truncate" text={file ?? 'No file is chosen.'} />
        </div>
        <Settings />
        <Problem text={problem} />
      </form>
    </Dialog>
  );
}

export function SubjectButton(): ReactNode {
  const [dialog, setDialog] = useParam('dialog');
  const door = useCall('shell.info', {}, { live: false }).data?.door;
  const Opened = door === 'desktop' ? OnDesktop : InBrowser;
  return (
    <>
      <Button small icon={FileCode} onClick={() => setDialog('subject')}>
        {TITLE}…
      </Button>
      {door && dialog === 'subject' && <Opened onClose={() => setDialog(null)} />}
    </>
  );
}
