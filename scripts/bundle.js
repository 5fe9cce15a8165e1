import { readdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { build } from 'vite';
import { root } from './paths.js';

/** Less text starts sooner. Functions keep their names, for stack traces and profiles. */
const KEEPING_NAMES = { mangle: { toplevel: false } };

/** Each `name.worker.ts` under a folder is its own entry, `name.worker.js`. */
export function workerEntries(folder) {
  const files = readdirSync(join(root, folder), { recursive: true }).filter((f) => f.endsWith('.worker.ts'));
  return Object.fromEntries(files.map((file) => [basename(file, '.ts'), join(folder, file)]));
}

/** Bundles code for Node. Entries and chunks share one folder, so any of them can find a worker. */
export function bundleForNode({
  entries,
  outDir,
  format = 'es',
  emptyOutDir = true,
  minify = KEEPING_NAMES,
}) {
  const extension = format === 'cjs' ? 'cjs' : 'js';
  return build({
    configFile: false,
    root,
    logLevel: 'warn',
    ssr: { noExternal: true },
    build: {
      ssr: true,
      target: 'node20',
      outDir,
      emptyOutDir,
      minify: false,
      rolldownOptions: {
        input: Object.fromEntries(Object.entries(entries).map(([name, file]) => [name, join(root, file)])),
        external: ['electron'],
        // What one bundle loads late, another may need at once.
        checks: { ineffectiveDynamicImport: false },
        output: {
          format,
          minify,
          entryFileNames: `[name].${extension}`,
          chunkFileNames: `chunk-[name]-[hash].${extension}`,
        },
      },
    },
  });
}

/** Bundles one source file, with the workers that it may start, into a folder outside the project. Gives its path. */
export async function buildScript(source, outDir) {
  const entries = { script: source, ...workerEntries('electron/store') };
  await bundleForNode({ entries, outDir, emptyOutDir: false });
  symlinkSync(join(root, 'node_modules'), join(outDir, 'node_modules'), 'junction');
  writeFileSync(join(outDir, 'package.json'), '{ "type": "module" }');
  return join(outDir, 'script.js');
}
