import { type FoundSecret, matchAt } from './found';
import {
  classOfName,
  hasOrdinaryWord,
  isOrdinary,
  isPlaceholder,
  isSessionToken,
  looksRandom,
  type NameClass,
  wordsOf,
} from './words';

const KEYWORD = /pass|pwd?|psw|psk|secret|token|key|credential|auth|salt|sess|_pat\b|(?:\b|_)pin\b/gi;
const NAME_START = /(?<=([\w.-]{0,80}))/y;
const NAME_END = /[\w-]{0,60}/y;
const QUOTE = /\\{0,7}["'`]/y;
/** A value is judged by its start, so that a line of names costs no more than its length. */
const JUDGED_CHARS = 300;
const MAX_VALUE_CHARS = 16_384;

/**
 * What can stand between a name and its value, by how sure it makes us: an `assignment` is followed
 * by a value or by code, a `literal` counts only before quotes, and `prose` is followed by any word.
 */
const LINKS = [
  // `name: DB_PASSWORD`, with `value:` as the next field.
  ['assignment', /\\*["']?[,\s]{1,40}(?:\d{1,7}[→\t]\s{0,40})?\\*["']?value\\*["']? ?[:=] ?/iy],
  // A YAML block.
  ['assignment', /: [|>][-+]?\s{2,60}(?:\d{1,7}[→\t]\s{1,40})?/y],
  // A value alone on the next line, which `if not token:` and its block are not.
  [
    'assignment',
    /(?<=(?:^|\n|:\\{0,3}")[ \t]{0,40}\\{0,3}"?[\w.-]{1,80})\\{0,3}"?:\n{1,4} {1,40}(?=[^\s:=]{1,300}?(?:\n|$|"[,}]))/y,
  ],
  // A declared type, or a fallback after a variable.
  [
    'literal',
    /(?:\??: ?[&\w[\]<>| .]{1,30}| string|\[\d*\]) ?= ?[bru]?(?=\\*["'`])|\\*["']?[\])]? (?:\|\||\?\?|or) /y,
  ],
  [
    'assignment',
    /(?:\\*["'`]\]?|\*\*)?[ \t]{0,40}(?::=|=>|\?=|:-(?=\w)|=(?![=~])|:(?![:/]))(?:\*\* )?[ \t]{0,40}(?:[bru](?=\\*["']))?/y,
  ],
  ['literal', /\\*["'], ?|\(| [!=]==? /y],
  ['element', />(?=[^<\n]{1,300}<\/)/y],
  ['prose', /(?: is:?| to| {1,40}\|(?= ))?[ \t]{1,8}/y],
] as const;
type Link = (typeof LINKS)[number][0];

interface Named {
  name: string;
  nameClass: NameClass;
  link: Link;
  /** The text of the link. */
  between: string;
  /** Up to 40 characters before the name. */
  before: string;
}

/**
 * Values that only the name before them shows to be secrets. `text` has its escaped line breaks
 * made real, and `raw` is the same text as it was given.
 */
export function* findNamedValues(text: string, raw: string): Generator<FoundSecret> {
  let done = 0;
  for (const { index } of text.matchAll(KEYWORD)) {
    if (index < done) continue;
    done = index + matchAt(NAME_END, text, index).length;
    const named = namedAt(text, index, done);
    if (!named) continue;
    const at = done + named.between.length;
    const quote = matchAt(QUOTE, text, at);
    // A line of an env file is not escaped: a backslash in it is part of the value.
    const isRawLine = /(?:^|\n)(?:export )?$/.test(
      raw.slice(Math.max(0, done - named.name.length - 8), done - named.name.length),
    );
    const start = at + quote.length;
    const length = quote
      ? quotedLength(raw, start, quote, named)
      : bareLength(isRawLine ? raw : text, start, named);
    // The first word counts by itself too, since it may be the whole secret, and stand elsewhere.
    for (const one of [length, quote ? 0 : restOfLineLength(text, start, named)]) {
      if (one === 0) continue;
      done = Math.max(done, start + one);
      yield { kind: 'assignment', start, end: start + one };
    }
  }
}

function namedAt(text: string, keyword: number, end: number): Named | null {
  for (const [link, pattern] of LINKS) {
    const between = matchAt(pattern, text, end);
    if (!between) continue;
    NAME_START.lastIndex = keyword;
    const start = keyword - (NAME_START.exec(text)?.[1]?.length ?? 0);
    const name = text.slice(start, end);
    // Test runners print it before each test's name.
    if (name === 'PASS' && between !== '=') return null;
    const nameClass = classOfName(name.replace(/^.*env\./, ''));
    return (
      nameClass && { name, nameClass, link, between, before: text.slice(Math.max(0, start - 40), start) }
    );
  }
  return null;
}

function quotedLength(raw: string, start: number, quote: string, named: Named): number {
  const read = (limit: number): string => untilQuote(raw.slice(start, start + limit), quote);
  return isSecretLiteral(read(JUDGED_CHARS), quote, named) ? read(MAX_VALUE_CHARS).length : 0;
}

/** Up to the quote that is escaped as deeply as the opening one, or else to the end of the line. */
function untilQuote(text: string, quote: string): string {
  const depth = quote.length - 1;
  for (const { 0: found, index } of text.matchAll(/\\+[^\\]?|["'`\n]/g)) {
    const slashes = found.length - 1;
    if (found === '\n') return text.slice(0, index);
    if (found.at(-1) !== quote.at(-1)) continue;
    if (slashes < depth || slashes % (2 * depth + 2) === depth)
      return text.slice(0, index + Math.max(0, slashes - depth));
  }
  return text;
}

function isSecretLiteral(value: string, quote: string, named: Named): boolean {
  const { name, nameClass, link, between } = named;
  // The quote closes a string that ends in the name, as in `print("Password: ", x)`.
  if (/^[\s,;)\]}]|^\\n/.test(value) && !/^[,;)\]}][^\s"]{5,}$/.test(value)) return false;
  if (nameClass === 'session') return isSessionToken(value);
  if (isPlaceholder(value) || isReference(value) || /\$\{|\{\w+\}/.test(value)) return false;
  if (nameClass === 'vague') return isVagueSecret(value, named);
  if (/\s/.test(value)) {
    if (isVariable(name) && between === '=') return !/\$[A-Z(]/.test(value);
    return nameClass === 'password' && link === 'assignment' && isPassphrase(value);
  }
  if (link === 'prose' && !isFlag(name))
    return quote === '`' || nameClass !== 'password' ? isWordless(value) : !isOrdinary(value);
  if (isInList(named)) return looksRandom(value);
  const isVersion = /^[\^~>=]*\d+\.\d+\.[\dx]+$/.test(value);
  const isKindOfToken = /==|!=/.test(between) && nameClass === 'secret' && /^[a-z_]+$/i.test(value);
  if (isVersion || isKindOfToken) return false;
  if (link === 'assignment' && /(?:^|[_-])(?:my|secret)[_-]/.test(value) && isJoinedWords(value, name))
    return true;
  if (isOrdinary(value)) return nameClass === 'password' && /^(?:admin|root|secret|test)$/.test(value);
  return nameClass === 'password' || !isAboutSecret(value, name);
}

/** Before a comma or a bracket, a name is mostly one of a list, or is looked up. Flags and setters are not. */
function isInList({ name, link, between, before }: Named): boolean {
  if (link !== 'literal' || !/[,(]/.test(between) || /[:=]/.test(between) || isFlag(name)) return false;
  return !/(?:env|define|default|set\w*|get)\(\\*["']$/i.test(before) && !/(?:^|\.)(?:set|with)/i.test(name);
}

function bareLength(text: string, start: number, named: Named): number {
  if (named.link === 'literal') return 0;
  const line = text.slice(start, start + JUDGED_CHARS).split(/[\r\n]/, 1)[0] ?? '';
  if (named.link === 'element') {
    const value = line.split('</', 1)[0] ?? '';
    return /<$/.test(named.before) && isSecretLiteral(value, '', { ...named, link: 'assignment' })
      ? value.length
      : 0;
  }
  const value = firstWord(line, named);
  const phrase = /^[a-z]+(?: [a-z\d]+){2,11}$/i.exec(line.trimEnd())?.[0];
  if (
    phrase &&
    named.nameClass === 'password' &&
    named.link === 'assignment' &&
    isPassphrase(phrase) &&
    !/\d/.test(value)
  )
    return phrase.length;
  if (!isSecretWord(value, line.slice(value.length), named)) return 0;
  return line.length < JUDGED_CHARS
    ? value.length
    : firstWord(text.slice(start, start + MAX_VALUE_CHARS), named).length;
}

/** Words without the signs of code, up to the end of the line, a comment, or the end of the JSON string around it. */
const WORDS_TO_LINE_END =
  /[^\s"'`\\=;|<>()[\]{}]+(?: {1,3}(?![#;]|[-+*/%&?:!~.]+(?:\s|$)|-|\.{0,2}\/|\$)[^\s"`\\=;|<>()[\]{}]+){1,11}(?=[ \t]*(?:[\r\n]|$|\\{0,7}"[,}])|[ \t]+[#;])/y;
/** What a shell runs with the variable set, as in `PGPASSWORD=… psql shop`. */
const COMMAND =
  /^(?:np[mx]|pnpm|yarn|node|bun|deno|python[\d.]*|pytest|uv|go|cargo|make|java|mvn|bundle|rails|php|docker\S*|kubectl|psql|pg_\w+|createdb|dropdb|flask|alembic|uvicorn|poetry|prisma|gradle|dotnet|mysql\w*|redis-cli|sudo|bash|sh|ssh\w*|curl|git|\S+\.(?:sh|py|js))$/;
const IN_COMMAND_FIELD = /"(?:command|cmd)\\*": ?\\*"$/;

/** In a file of settings a value needs no quotes around its spaces. A sentence about a password is no value. */
function restOfLineLength(text: string, start: number, named: Named): number {
  const { name, nameClass, link, between, before } = named;
  const isEnvLine = between === '=';
  const takesPhrase = nameClass === 'password' || (isEnvLine && /SECRET(?:_KEY)?$/.test(name));
  if (!takesPhrase || link !== 'assignment' || isFlag(name)) return 0;
  if (!startsLine(before.replace(/export $/, '')) || IN_COMMAND_FIELD.test(before)) return 0;
  const value = matchAt(WORDS_TO_LINE_END, text.slice(start, start + JUDGED_CHARS), 0);
  const words = value.split(/ +/);
  const [first = '', second = ''] = words;
  if (!value || isPlaceholder(value) || first.startsWith('$') || isReference(first) || value.endsWith(','))
    return 0;
  if (isEnvLine) return COMMAND.test(second) ? 0 : value.length;
  const isSentence =
    /[,.:?](?: |$)|pass(?:word|phrase)/i.test(value) || words.filter(isOrdinary).length > words.length / 3;
  return isSentence || /^(?:await|new|yield|match)$/.test(first) || /^(?:or|if|as|is)$/.test(second)
    ? 0
    : value.length;
}

/** Symbols belong to a value, except for those that end it in its setting. */
function firstWord(text: string, named: Named): string {
  const end = isInQuery(named)
    ? /[\s&#"'`<>)\\]/
    : /\s|\\{0,7}["'`](?![\p{L}\p{N}])|[;&,](?=[A-Za-z_][\w ]{1,30}=)|&&|,\\{0,7}"/u;
  const stop = text.search(end);
  const word = stop < 0 ? text : text.slice(0, stop);
  const closers = /[([{]/.test(word) ? /[,;.]{1,3}$/ : /[,;.)\]}]{1,8}$/;
  return word.endsWith('...') ? word : word.replace(closers, '');
}

const EXPRESSION =
  /^[!&*@(-]{0,2}[A-Za-z_$][\w$]*(?:(?:[?!]?\.|::|->)[A-Za-z_$][\w$]*)*(?:[([<{)]|\?\.|[!?]?$)|^[&*]?[[{(/]|^-{1,2}[a-z]/;

function isSecretWord(value: string, rest: string, named: Named): boolean {
  const { name, nameClass, link, between, before } = named;
  if (isPlaceholder(value) || isPlaceholder(value + rest)) return false;
  if (nameClass === 'session') return link === 'assignment' && isSessionToken(value);
  if (nameClass !== 'vague' && link === 'assignment' && isPlainSetting(value, rest, named)) return true;
  if (isReference(value)) return false;
  // A shell's substring of a variable.
  if (between === ':' && before.endsWith('${')) return false;
  if (nameClass === 'vague') return isVagueSecret(value, named) && !/[([{]/.test(value);
  if (link === 'prose') return isSecretAfterSpace(value, named);
  if (/^[\d.,_]+[kKmM%]?$/.test(value))
    return /^\d{4,}$/.test(value) && (nameClass === 'password' || isVariable(name) || value.length > 7);
  // With no space around `=`, it is a variable, a flag or a query, unless it is an argument of a call.
  const isShell =
    between === ':-' || isInQuery(named) || (between === '=' && (isVariable(name) || isFlag(name)));
  if (!isShell) return !isOrdinary(value) && isSettingAndNoCode(value, rest, named);
  if (/^[\w.]+\((?:\)|\\*["']|$)|^(?:process\.env|os\.environ)|^(?:true|false|null|none)$/i.test(value))
    return false;
  return nameClass === 'password' || !(isOrdinary(value) || /^[A-Z]+$/.test(value));
}

/** The value could be a variable, but it stands where only a settings file or a log line would put it. */
function isPlainSetting(value: string, rest: string, named: Named): boolean {
  const { name, nameClass, between, before } = named;
  const isArgument = /\w\([^()]*$|(?:^|\n|→)\s+$/.test(before) && /^[,)]/.test(rest);
  if (nameClass === 'password' && between === '=' && /^[a-z]{6,}$/.test(value))
    return !isOrdinary(value) && !isArgument && !/^ ?[(=]/.test(rest);
  // A line of a properties file, such as `db.password = hunter2.x`.
  const isProperty =
    /^(?!self\.|this\.)[a-z]+\./.test(name) && /(?:^|[\n→"])$/.test(before) && endsLine(rest);
  if (isProperty && /^[\w.]+$/.test(value) && isWordless(value)) return true;
  if (!isJoinedWords(value, name)) return false;
  if (between.startsWith(':') && between !== ':=')
    return isVariable(name) ? !isVariable(value) : startsLine(before) && endsLine(rest) && !isVariable(value);
  if (between !== '=') return false;
  if (isVariable(value)) return isVariable(name) && wordsOf(value).at(-1) !== wordsOf(name).at(-1);
  return isVariable(name) || isFlag(name) || (/(?:^|[\n→"])$/.test(before) && endsLine(rest));
}

/** Such as `correct_horse`, unless it only says its name again. */
function isJoinedWords(value: string, name: string): boolean {
  if (!/^[A-Za-z][A-Za-z\d]*(?:[_-][A-Za-z\d]+)+$/.test(value)) return false;
  return !wordsOf(value).every((word) => wordsOf(name).includes(word));
}

function isSecretAfterSpace(value: string, named: Named): boolean {
  const { name, nameClass, between, before } = named;
  if (isFlag(name) || /\b(?:ENV|set|setx|login \S+) $/.test(before))
    return !isOrdinary(value) && !/^-|^[A-Z_]+$|^[[<(|]|^\d{1,3}$/.test(value);
  if (between.includes('|')) return before.endsWith('| ') && isWordless(value);
  if (nameClass === 'password' && between.includes('is'))
    return isWordless(value) || (/^[a-z]+[A-Z]\w+$/.test(value) && !isAboutSecret(value, name));
  return value.length >= 16 && looksRandom(value) && /^[\w+/=-]+$/.test(value);
}

/** `password: hunter` is a line of YAML, and `password: hashed,` one of a program. */
function isSettingAndNoCode(value: string, rest: string, named: Named): boolean {
  const { name, nameClass, between, before } = named;
  if (!EXPRESSION.test(value)) return !/^[\p{L}/'’-]+[:?]?$/u.test(value) || endsLine(rest);
  if (/^[\w$]+$/.test(value) && looksRandom(value)) return true;
  const isWholeLine = startsLine(before) && endsLine(rest);
  if (/[.()[<{]|::|->/.test(value)) {
    const isDottedPassword = nameClass === 'password' && between.includes(':') && /^[\w.]+$/.test(value);
    return isSymbolicPassword(value, rest) || (isDottedPassword && isWholeLine && !hasOrdinaryWord(value));
  }
  const isCapitalized = /^(?:[A-Z][a-z]+)+$/.test(value);
  if (isAboutSecret(value, name) && !name.includes('-') && !(nameClass === 'password' && isCapitalized))
    return false;
  // A type, or a variable in a list of fields or arguments.
  if (nameClass === 'secret' && ((isCapitalized && !isWholeLine) || /^[,;)]|^ [|}]/.test(rest))) return false;
  if (isWordless(value)) return !/^(?: ?=|\()/.test(rest);
  return endsLine(rest) || (between === '=' && /^[\s;&]/.test(rest));
}

function isFlag(name: string): boolean {
  return name.startsWith('-');
}

function isVariable(name: string): boolean {
  return !/[a-z]/.test(name);
}

function isInQuery({ between, before }: Named): boolean {
  return between === '=' && /(?:[?&]|&amp;)$/.test(before);
}

/** After an indent, and a tool's file name and line number, at most. */
function startsLine(before: string): boolean {
  return /(?:^|\n|\.\w{1,5}:\d{1,7}:|":")[\s\d→+-]*["']?$/.test(before);
}

/** As a line of a settings file ends, and a line of code mostly does not. */
function endsLine(rest: string): boolean {
  return /^\s*(?:$|#|\\*["'`])/.test(rest);
}

/** It has brackets or dots as code has, but is too jumbled for code. */
function isSymbolicPassword(value: string, rest: string): boolean {
  if (!endsLine(rest) || /["'`]/.test(value + rest.slice(0, 2).replace(/\\?"$/, ''))) return false;
  return value.split(/[^A-Za-z\d]+/).some(looksRandom) || /\d.*[!#%^@~]|[!#%^@~].*\d/.test(value);
}

/** It has a digit or a symbol among its letters, which words and the names of types mostly lack. */
function isWordless(value: string): boolean {
  if (/[(/]/.test(value)) return looksRandom(value);
  return value.length >= 4 && !isOrdinary(value) && /[A-Za-z]/.test(value) && /\d|.[!#$%^&@]./.test(value);
}

function isVagueSecret(value: string, named: Named): boolean {
  const { name, link } = named;
  if (isInQuery(named) && /^(?:key|auth)$/i.test(name))
    return /^[\w%=+-]{8,}$/.test(value) && /[A-Z\d]/.test(value);
  // Maps and caches are full of keys that are checksums and ids.
  const isPlainKey = /(?:^|\.)key$/i.test(name);
  if (isPlainKey && !(/[A-Z]/.test(value) && /^[\w+/=]+$/.test(value))) return false;
  return value.length >= (link === 'assignment' && !isPlainKey ? 10 : 16) && looksRandom(value);
}

function isPassphrase(value: string): boolean {
  const words = value.split(' ');
  return (
    words.length <= 12 && words.filter(hasOrdinaryWord).length < words.length / 3 && !/[=;{}()]/.test(value)
  );
}

/** A path, an address or the name of a variable says where a secret is kept. */
function isReference(value: string): boolean {
  return /^(?:~|\.{1,2})\/|^\/[a-z.]+\/[\w./-]*$|^[A-Za-z]:\\|^[a-z]+:\/\/|^[A-Z]+(?:_[A-Z]+)+$/.test(value);
}

/** A name such as `accessToken` or `auth-storage-key`, and no value. */
function isAboutSecret(value: string, name: string): boolean {
  if (!/^[A-Za-z_.:-]+$/.test(value) || looksRandom(value)) return false;
  const words = wordsOf(value);
  return words.length > 1 && words.at(-1) === wordsOf(name).at(-1);
}
