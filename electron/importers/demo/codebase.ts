import type { Random } from '../../support/random';
import { PROJECT, type ToolUse } from './recorder';

/** One source file of the invented project, with its test. */
export interface Module {
  path: string;
  noun: string;
  field: string;
  functions: string[];
}

const AREAS = {
  invoices: 'lineItem subtotal discount creditNote proration lateFee draft reminder adjustment',
  payments: 'charge refund payout dispute installment deposit transfer mandate settlement',
  plans: 'tier seat addon trial coupon renewal upgrade overage commitment',
  reports: 'revenue aging forecast statement balance accrual journal cohort writeOff',
};
const VERBS = ['total', 'preview', 'apply', 'reverse', 'split', 'reconcile', 'estimate', 'settle', 'merge'];
const SCOPES = [
  'ForAccount',
  'ForPeriod',
  'ByCurrency',
  'InBatch',
  'ByRegion',
  'ToDate',
  'ForPlan',
  'AtClose',
];
const FIELDS = ['amount', 'unitPrice', 'netAmount', 'balance', 'fee'];
const CASES = ['a single row', 'an empty period', 'a voided row', 'three equal shares', 'a negative amount'];

export function modules(random: Random): Module[] {
  return Object.entries(AREAS).flatMap(([area, nouns]) =>
    nouns.split(' ').map((noun) => ({
      path: `src/${area}/${noun.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)}.ts`,
      noun,
      field: random.pick(FIELDS),
      functions: SCOPES.flatMap((scope) => VERBS.map((verb) => verb + capital(noun) + scope)).slice(
        0,
        random.between(36, 72),
      ),
    })),
  );
}

export function testPath(module: Module): string {
  return module.path.replace(/\.ts$/, '.test.ts');
}

export function read(path: string, text: string): ToolUse {
  const result = text
    .split('\n')
    .map((line, index) => `${String(index + 1).padStart(6)}→${line}`)
    .join('\n');
  return { name: 'Read', input: { file_path: `${PROJECT}/${path}` }, result };
}

export function edit(path: string, before: string, after: string): ToolUse {
  const input = { file_path: `${PROJECT}/${path}`, old_string: before, new_string: after, replace_all: true };
  return { name: 'Edit', input, result: `The file ${input.file_path} has been updated.` };
}

export function create(path: string, content: string): ToolUse {
  const input = { file_path: `${PROJECT}/${path}`, content };
  return { name: 'Write', input, result: `File created successfully at: ${input.file_path}` };
}

export function run(command: string, result: string, failed = false): ToolUse {
  return { name: 'Bash', input: { command }, result, failed, seconds: command.includes('test') ? 14 : 1 };
}

export function grep(pattern: string, result: string): ToolUse {
  return { name: 'Grep', input: { pattern, path: `${PROJECT}/src` }, result };
}

export function sourceOf({ noun, field, functions }: Module, random: Random): string {
  const bodies = functions.map(
    (name) => `export async function ${name}(db: Db, query: ${capital(noun)}Query): Promise<number> {
  const rows = await db.${noun}s.find({ ...query, limit: ${random.between(2, 40) * 25} });
  let sum = 0;
  for (const row of rows) {
    if (row.status === '${random.pick(['void', 'draft', 'pending', 'failed'])}') continue;
    sum += row.${field} * row.quantity;
  }
  return Number(sum.toFixed(2));
}`,
  );
  return [`import type { Db, ${capital(noun)}Query } from '../db';`, ...bodies].join('\n\n');
}

export function testsOf({ noun, field, functions }: Module, random: Random): string {
  const cases = functions.map((name) => {
    const price = (random.between(100, 99_999) / 100).toFixed(2);
    return `test('${name} handles ${random.pick(CASES)}', async () => {
  const db = await seed({ ${noun}s: [row({ ${field}: ${price} })] });
  expect(await ${name}(db, { accountId: 'acct_${random.between(1000, 9999)}' })).toBeCloseTo(${price});
});`;
  });
  return ["import { row, seed } from '../testing';", ...cases].join('\n\n');
}

export function passingRun(module: Module, random: Random): ToolUse {
  const lines = module.functions.map((name) => ` ✓ ${name} ${random.between(2, 60)}ms`);
  const total = `\n Test Files  1 passed (1)\n      Tests  ${lines.length} passed (${lines.length})`;
  return run(`pnpm test ${testPath(module)}`, [...lines, total].join('\n'));
}

function capital(word: string): string {
  return word.charAt(0).toUpperCase() + word.slice(1);
}
