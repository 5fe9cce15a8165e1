import type { Opinion } from '../../../shared/model/diagnosis';
import { MemscopeError } from '../../../shared/model/errors';
import { digestOf } from '../../analysis/diagnosis/digest';
import { secondOpinion } from '../../analysis/diagnosis/second-opinion';
import { sessionMasker } from '../../analysis/export/session-masker';
import { storedModel } from '../../models/stored';
import { SessionReader } from '../../store/session-reader';
import type { JobDefinition } from '../context';

export default {
  kind: 'opinion',
  async run({ id, step }, { store, machine, signal }) {
    const model = storedModel(store, machine, 'summary');
    if (!model)
      throw new MemscopeError(
        'bad-input',
        'A second opinion needs a model. Set one up in Settings, or with "memscope model".',
      );
    const reader = new SessionReader(store, id);
    const masker = sessionMasker(reader);
    const digest = digestOf(reader, step, (text) => masker.mask(text));
    return secondOpinion(digest, async (instructions, text) => {
      const messages = [
        { role: 'system', text: instructions },
        { role: 'user', text },
      ] as const;
      return (await model.complete({ messages, signal })).text;
    });
  },
} satisfies JobDefinition<{ id: string; step: number }, Opinion>;
