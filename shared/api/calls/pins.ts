import { z } from 'zod';
import type { GivenNote } from '../../model/given-back';
import { MAX_PIN_CHARS, pinSchema, pinsReportSchema } from '../../model/pins';
import { atStep, declareCall, filePath, sessionId, stepNumber } from '../define';

export const pinCalls = {
  /** Those in force for a session or a project; with neither, all pins. */
  'pins.list': declareCall('read', { sessionId: sessionId.optional(), project: filePath.optional() }).returns(
    pinsReportSchema,
  ),
  /** The project is by default the session's. */
  'pins.add': declareCall('write', {
    text: z
      .string()
      .trim()
      .min(1, 'A pin needs a text.')
      .max(MAX_PIN_CHARS, `A pin can have at most ${MAX_PIN_CHARS} characters.`),
    scope: z.enum(['session', 'project']),
    sessionId: sessionId.optional(),
    project: filePath.optional(),
    step: stepNumber.optional(),
  }).returns(pinSchema),
  'pins.remove': declareCall('write', { pinId: z.int() }).returns<void>(),
  /** The notes that bear on a step. */
  'session.givenBack': declareCall('analysis', atStep).returns<GivenNote[]>(),
};
