import { PlugZap } from 'lucide-react';
import { type ReactNode, useEffect, useState } from 'react';
import { toolOutcome } from '../../shared/api/calls/models';
import type { Endpoint, ModelRole, ModelSettings } from '../../shared/model/models';
import { useAction } from '../app/calls';
import { useUnsaved } from '../app/unsaved';
import {
  Button,
  Checkbox,
  formatDuration,
  Notice,
  SafeText,
  Section,
  SelectField,
  Spacer,
  TextField,
  toast,
} from '../ui';
import { KeyField } from './key-field';
import { type ChoiceDraft, checkDraft, draftOf, type ModelDraft, PROVIDERS } from './model-draft';

export function ModelForm({ saved }: { saved: ModelSettings }): ReactNode {
  const [edited, setEdited] = useUnsaved<ModelDraft>('model', { isWork: true });
  const [showsErrors, setShowsErrors] = useState(false);
  const save = useAction('models.setSettings');
  const test = useAction('models.test');
  const draft = edited ?? draftOf(saved);
  const { provider, endpoint } = draft;
  const { settings, errors: faults } = checkDraft(draft);
  const errors = showsErrors ? faults : {};
  const isChanged = JSON.stringify(settings) !== JSON.stringify(saved);

  // Once saved it is no draft, and the form follows the store again.
  const isSaved = edited !== null && JSON.stringify(edited) === JSON.stringify(draftOf(saved));
  useEffect(() => {
    if (isSaved) setEdited(null);
  });

  function change(fields: Partial<ModelDraft> | null): void {
    setEdited(fields && { ...draft, ...fields });
    test.reset();
  }
  function onSuccess(): void {
    toast('Saved', { tone: 'success' });
    // The draft may spell a saved number in another way.
    if (settings) setEdited((latest) => (latest === edited ? draftOf(settings) : latest));
  }
  function ifValid(act: (input: { settings: ModelSettings }) => void): void {
    setShowsErrors(!settings);
    if (settings) act({ settings });
  }
  const changeEndpoint = (fields: Partial<Endpoint>): void =>
    change({ endpoint: { ...endpoint, ...fields } });
  const choiceFields = (role: ModelRole, label: string, choice: ChoiceDraft): ReactNode => {
    const field = (name: keyof ChoiceDraft, title: string): ReactNode => (
      <TextField
        label={title}
        error={errors[`${role}.${name}`]}
        inputMode={name === 'model' ? 'text' : 'numeric'}
        value={choice[name]}
        onChange={(value) => change({ [role]: { ...choice, [name]: value } })}
      />
    );
    return (
      <fieldset className="settings-fields" aria-label={label}>
        {field('model', label)}
        {field('contextTokens', 'Context, tokens')}
        {field('maxOutputTokens', 'Longest reply, tokens')}
      </fieldset>
    );
  };

  return (
    <Section title="Model">
      <form
        className="stack settings-form"
        aria-label="Model"
        onSubmit={(event) => {
          event.preventDefault();
          ifValid((input) => save.mutate(input, { onSuccess }));
        }}
      >
        <p className="muted">
          A model writes summaries, flushes notes and learns procedures. With none, Memscope does each by
          rules, offline.
        </p>
        <div className="settings-fields">
          <SelectField
            label="Provider"
            value={provider}
            onChange={(value) => change({ provider: value, endpoint: PROVIDERS[value] ?? endpoint })}
            names={Object.keys(PROVIDERS)}
          >
            <option value="">None: work offline</option>
          </SelectField>
          <SelectField
            label="Count tokens by"
            value={draft.counter}
            onChange={(counter: ModelDraft['counter']) => change({ counter })}
          >
            <option value="estimate">Fast estimate</option>
            <option value="tokenizer">OpenAI’s tokenizer</option>
          </SelectField>
        </div>
        {provider && (
          <>
            <div className="settings-fields">
              <TextField
                label="Endpoint"
                error={errors['endpoint.baseUrl']}
                placeholder="https://host/v1"
                value={endpoint.baseUrl}
                // A key is meant for one endpoint, and must not follow the form to another.
                onChange={(value) =>
                  change({
                    provider: 'Other',
                    endpoint: {
                      ...endpoint,
                      baseUrl: value,
                      keyVariable: provider === 'Other' ? endpoint.keyVariable : null,
                    },
                  })
                }
              />
              <SelectField
                label="Wire format"
                value={endpoint.api}
                onChange={(api: Endpoint['api']) => changeEndpoint({ api })}
              >
                <option value="openai">OpenAI</option>
                <option value="anthropic">Anthropic</option>
              </SelectField>
              <TextField
                label="Timeout, seconds"
                error={errors.timeoutSeconds}
                inputMode="numeric"
                value={draft.timeoutSeconds}
                onChange={(timeoutSeconds) => change({ timeoutSeconds })}
              />
            </div>
            <KeyField
              variable={endpoint.keyVariable}
              error={errors['endpoint.keyVariable']}
              onChange={(keyVariable) => changeEndpoint({ keyVariable })}
            />
            {choiceFields('summary', 'Summary model', draft.summary)}
            <Checkbox
              label="Use another model for notes and procedures"
              checked={draft.flush !== null}
              onChange={(checked) => change({ flush: checked ? draft.summary : null })}
            />
            {draft.flush && choiceFields('flush', 'Memory model', draft.flush)}
            <p className="muted small">
              A session’s trigger is lowered until its window fits the smaller context, with headroom.
            </p>
          </>
        )}
        {test.data?.map(({ model, fault, message, calledTool, elapsedMs }, at) => (
          <Notice
            key={at === 0 ? 'summary' : 'flush'}
            tone={fault ? 'danger' : calledTool ? 'success' : 'warning'}
          >
            <SafeText
              text={`${model} ${fault ? 'failed' : `answered in ${formatDuration(elapsedMs)}`}. ${fault ? message : toolOutcome(calledTool)}`}
            />
          </Notice>
        ))}
        <div className="row">
          {provider && (
            <Button icon={PlugZap} busy={test.isPending} onClick={() => ifValid(test.mutate)}>
              Test connection
            </Button>
          )}
          <Spacer />
          {isChanged && <span className="muted small">Not saved yet</span>}
          <Button disabled={!isChanged} onClick={() => change(null)}>
            Revert
          </Button>
          <Button type="submit" variant="primary" disabled={!isChanged} busy={save.isPending}>
            Save
          </Button>
        </div>
      </form>
    </Section>
  );
}
