import { hash } from 'node:crypto';
import type { Procedure } from '../../../shared/model/procedures';
import { inertJson } from '../../support/inert-text';
import { oneLine } from '../../support/text';

export function procedureJson({
  filename,
  description,
  whenToUse,
  content,
  sources,
  version,
}: Procedure): string {
  return `${inertJson({ filename, description, 'when-to-use': whenToUse, content, sources, version }, 2)}\n`;
}

/** The limits of the Agent Skills format. */
const MAX_SKILL_NAME_CHARS = 64;
const MAX_SKILL_DESCRIPTION_CHARS = 1024;

/** A skill's name is its folder's too. A long one is shortened, and kept distinct by a hash. */
export function skillName({ filename }: Procedure): string {
  const name = filename.replace(/\.json$/, '');
  if (name.length <= MAX_SKILL_NAME_CHARS) return name;
  const checksum = hash('sha256', name).slice(0, 8);
  return `${name.slice(0, MAX_SKILL_NAME_CHARS - 9).replace(/-$/, '')}-${checksum}`;
}

/** An agent picks a skill by its description alone, so that holds the when-to-use as well. */
export function skillMarkdown(procedure: Procedure): string {
  const { description, whenToUse, content } = procedure;
  const pitch = oneLine(`${description} When to use: ${whenToUse}`, MAX_SKILL_DESCRIPTION_CHARS);
  // A JSON string is a YAML string, whatever it holds.
  const header = `---\nname: ${JSON.stringify(skillName(procedure))}\ndescription: ${inertJson(pitch)}\n---`;
  const body = `# ${oneLine(description, 600)}\n\n## When to use\n\n${whenToUse}\n\n## Steps\n\n${content}`;
  return `${header}\n\n${body}\n`;
}
