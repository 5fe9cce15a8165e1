import type { Block } from '../../../shared/model/content';
import { asObject, asString, isObject, type JsonObject, parseJson } from '../../support/json';
import { resolvePath } from './paths';
import { callsInScript } from './scripts';
import { commandLineOf, coreCommand, readShell, type ShellReading } from './shell';

export interface PlannedTask {
  text: string;
  open: boolean;
}

/** What a tool call does. One shell line can read, search and edit at once. */
export interface CallReading extends ShellReading {
  /** The weightiest thing that it does. */
  kind: 'edit' | 'run' | 'read' | 'search' | 'fetch' | 'plan' | 'other';
  urls: string[];
  /** The shell line, without a leading `cd` and a trailing `| head`; null for other tools. */
  command: string | null;
  /** The whole to-do list, if the call sets it. */
  tasks: PlannedTask[] | null;
}

/** A call's arguments, by their plain names. */
type Fields = Map<string, unknown>;

const PATH_FIELDS = [
  ...['filepath', 'absolutepath', 'notebookpath', 'targetfile', 'filename', 'file', 'path'],
  ...['relativepath', 'relativeworkspacepath', 'paths', 'files', 'filepaths'],
];
const COMMAND_FIELDS = ['command', 'cmd', 'commandline', 'script'];
const FOLDER_FIELDS = ['workdir', 'cwd', 'workingdirectory', 'directory', 'dirpath'];
const QUERY_FIELDS = ['pattern', 'query', 'regex', 'searchterm', 'substringpattern', 'glob', 'q'];
const TASK_FIELDS = ['content', 'step', 'description', 'title', 'subject', 'text'];
const CHANGE_FIELDS = [
  ...['content', 'contents', 'filetext', 'newstring', 'newstr', 'newtext', 'newsource', 'oldstring'],
  ...['edits', 'diff', 'patch', 'codeedit', 'replacement'],
];
const EDIT_NAME = /edit|write|replace|patch|create|insert|append|delete|remove|save/;
const LIST_NAME = /^ls$|list|dir|tree/;
const SHELL_NAME = /bash|shell|exec|terminal|command|^run$|^sh$/;
const EDITOR_VERB = /^(?:view|read|create|write|str_replace|insert|undo_edit)$/;
const PATCH_START = '*** Begin Patch';
const PATCHED_FILE = /^\*\*\* (?:(?:Add|Update|Delete) File|Move to): (.{1,400})$/gm;
const SCRIPTED_CALL = /\btools\.\w+\(/;
const WEIGHTIEST_FIRST = ['run', 'edit', 'read', 'search', 'fetch', 'plan'] as const;
const MAX_PATH_CHARS = 400;

/** Tools are told apart by their arguments first, so that unknown ones are read too. */
export function readCall({ tool, text }: Pick<Block, 'tool' | 'text'>): CallReading {
  const name = (tool ?? '').toLowerCase();
  const parsed = text.startsWith('{') ? parseJson(text) : undefined;
  if (!isObject(parsed)) return readFreeText(name, text);
  const fields = plainFields(parsed);
  const folder = firstText(fields, FOLDER_FIELDS) ?? null;
  const paths = pathsIn(fields).map((path) => resolvePath(path, folder));
  const command = commandIn(fields);
  if (command !== undefined && !(paths.length > 0 && EDITOR_VERB.test(command))) {
    return readCommand(command, folder);
  }
  const patch = [...fields.values()].find((value) => asString(value)?.startsWith(PATCH_START));
  if (typeof patch === 'string') return reading('edit', { edits: patchedFiles(patch, folder) });
  const tasks = tasksIn(fields);
  if (tasks) return reading('plan', { tasks });
  const looks = command === 'view' || command === 'read';
  const changes = EDIT_NAME.test(name) || CHANGE_FIELDS.some((field) => fields.has(field));
  if (paths.length > 0 && changes && !looks) return reading('edit', { edits: paths });
  const url = asString(fields.get('url'));
  if (url) return reading('fetch', { urls: [url] });
  const query = firstText(fields, QUERY_FIELDS);
  if (query) return reading('search', { searches: [query] });
  return paths.length > 0 && !LIST_NAME.test(name) ? reading('read', { reads: paths }) : reading('other');
}

function reading(kind: CallReading['kind'], parts: Partial<CallReading> = {}): CallReading {
  const { reads = [], edits = [], searches = [], urls = [], runs = [], command = null, tasks = null } = parts;
  return { kind, reads, edits, searches, urls, runs, command, tasks };
}

/** Arguments that are no JSON: a patch, a shell line, or a command of the agent's own shell. */
function readFreeText(name: string, text: string): CallReading {
  if (text.startsWith(PATCH_START)) return reading('edit', { edits: patchedFiles(text, null) });
  const scripted = SCRIPTED_CALL.test(text) ? callsInScript(text).map(readCall) : [];
  if (scripted.length > 0) return together(scripted);
  if (name === '' || SHELL_NAME.test(name) || text.startsWith(name)) return readCommand(text, null);
  return readCommand(`${name} ${text}`, null);
}

function together(calls: CallReading[]): CallReading {
  return reading(WEIGHTIEST_FIRST.find((kind) => calls.some((call) => call.kind === kind)) ?? 'other', {
    reads: calls.flatMap(({ reads }) => reads),
    edits: calls.flatMap(({ edits }) => edits),
    searches: calls.flatMap(({ searches }) => searches),
    urls: calls.flatMap(({ urls }) => urls),
    runs: calls.flatMap(({ runs }) => runs),
    command: calls.flatMap(({ command }) => command ?? []).join('; ') || null,
    tasks: calls.findLast(({ tasks }) => tasks)?.tasks,
  });
}

function readCommand(line: string, folder: string | null): CallReading {
  if (line.includes(PATCH_START)) return reading('edit', { edits: patchedFiles(line, folder) });
  const { runs, reads, edits, searches } = readShell(line, folder);
  const parts = { runs, reads, edits, searches: searches.filter(Boolean), command: coreCommand(line) };
  if (runs.length > 0) return reading('run', parts);
  if (edits.length > 0) return reading('edit', parts);
  if (reads.length > 0) return reading('read', parts);
  return reading(parts.searches.length > 0 ? 'search' : 'other', parts);
}

/** `file_path`, `filePath` and `FilePath` all become `filepath`. */
function plainFields(written: JsonObject): Fields {
  const fields: Fields = new Map();
  for (const name in written) fields.set(name.toLowerCase().replaceAll('_', ''), written[name]);
  return fields;
}

function firstText(fields: Fields, names: string[]): string | undefined {
  for (const name of names) {
    const value = fields.get(name);
    if (typeof value === 'string' && value !== '') return value;
  }
  return undefined;
}

function pathsIn(fields: Fields): string[] {
  const field = PATH_FIELDS.find((name) => fields.get(name));
  if (field === undefined) return [];
  const value = fields.get(field);
  return (Array.isArray(value) ? value : [value])
    .map((entry) => asString(entry) ?? asString(asObject(entry).path) ?? '')
    .filter((path) => path.length <= MAX_PATH_CHARS && /[^./\\]$/.test(path) && !/[*\n]/.test(path));
}

function commandIn(fields: Fields): string | undefined {
  const words = fields.get('command') ?? fields.get('cmd') ?? asObject(fields.get('action')).command;
  if (!Array.isArray(words)) return firstText(fields, COMMAND_FIELDS);
  // `String` throws for an object that has a field named `toString`.
  return commandLineOf(words.map((word) => asString(word) ?? JSON.stringify(word)));
}

function patchedFiles(patch: string, folder: string | null): string[] {
  return Array.from(patch.matchAll(PATCHED_FILE), ([, path = '']) => resolvePath(path.trim(), folder));
}

function tasksIn(fields: Fields): PlannedTask[] | null {
  const list = fields.get('todos') ?? fields.get('plan') ?? fields.get('tasks');
  if (!Array.isArray(list)) return null;
  return list.flatMap((entry) => {
    const task = asObject(entry);
    const text = firstText(new Map(Object.entries(task)), TASK_FIELDS);
    const closed = /^(?:completed?|done|cancell?ed)$/i.test(asString(task.status) ?? '');
    return text === undefined ? [] : [{ text, open: !closed }];
  });
}
