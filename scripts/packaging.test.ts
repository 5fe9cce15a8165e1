import { readdirSync, readFileSync } from 'node:fs';
import { isBuiltin } from 'node:module';
import { join } from 'node:path';
import { getNodeModuleFileMatcher } from 'app-builder-lib/out/fileMatcher.js';
import { getConfig, validateConfiguration } from 'app-builder-lib/out/util/config/config.js';
import { beforeAll, expect, test } from 'vitest';
import { builtFile } from '../electron/host/testing/built';
import manifest from '../package.json';
import { root } from './paths.js';

let config: any;

beforeAll(async () => {
  config = await getConfig(root, null, null);
});

/** The built files that these import, however indirectly, and the packages that they name. */
function importedBy(entries: string[]) {
  const [files, packages] = [new Set(entries), new Set<string>()];
  for (const file of files) {
    const code = readFileSync(builtFile(file), 'utf8');
    for (const [, name] of code.matchAll(/["`]\.\/(chunk-[\w.-]+|memscope\.js|desktop\.js)["`]/g))
      files.add(name!);
    for (const [, name] of code.matchAll(/(?<=^|;)import(?:[^"`;()]+from)?"([^."][^"]*)"/gm))
      packages.add(name!);
  }
  return { files: [...files], packages: [...packages].filter((name) => !isBuiltin(name)) };
}
const workers = () => readdirSync(builtFile('.')).filter((name) => name.endsWith('.worker.js'));

test("the configuration fits electron-builder's schema", async () => {
  const validate = (candidate: unknown) =>
    validateConfiguration(candidate as never, { isEnabled: false } as never);
  await expect(validate(config)).resolves.toBeUndefined();
  await expect(validate({ ...config, electronFuses: { runAsNod: false } })).rejects.toThrow();
});

test('the fuses keep the package from being used as Node, or with other code', () => {
  expect(config.electronFuses).toMatchObject({
    runAsNode: false,
    enableNodeOptionsEnvironmentVariable: false,
    enableNodeCliInspectArguments: false,
    grantFileProtocolExtraPrivileges: false,
    enableEmbeddedAsarIntegrityValidation: true,
    onlyLoadAppFromAsar: true,
  });
});

test('everything that a worker or a connected agent loads is unpacked', () => {
  const patterns = config.asarUnpack.map((glob: string) => new RegExp(`^${glob.replace(/\*+/g, '.*')}$`));
  const { files } = importedBy([...workers(), 'memscope.js', 'memscope-hook.cjs', 'memscope-hook-work.cjs']);
  expect(files.length).toBeGreaterThan(workers().length);
  expect(files.filter((file) => !patterns.some((pattern: RegExp) => pattern.test(`dist/${file}`)))).toEqual(
    [],
  );
});

test('only the desktop entry imports a package, so an install needs no dev dependency', () => {
  expect(importedBy(['memscope.js', ...workers()]).packages).toEqual([]);
  expect(importedBy(['desktop.js']).packages).toEqual(['electron']);
  expect([manifest.main, manifest.bin.memscope]).toEqual(['dist/desktop.js', 'dist/memscope.js']);
  expect(readFileSync(builtFile('memscope.js'), 'utf8')).toMatch(/^#!\/usr\/bin\/env node\n/);
});

test('of all the installed packages, only the current SQLite driver is packed', () => {
  const packager = { config, debugLogger: { isEnabled: false } };
  const isPacked = getNodeModuleFileMatcher(root, root, (glob) => glob, {}, packager as never).createFilter();
  const files = [
    'better-sqlite3/lib',
    'better-sqlite3/deps',
    'better-sqlite3-node20/build',
    'tar-fs/index.js',
  ];
  const stats = (file: string) => ({ moduleFullFilePath: `node_modules/${file}`, isDirectory: () => false });
  expect(files.filter((file) => isPacked(file, stats(file) as never))).toEqual(['better-sqlite3/lib']);
});

test('on Linux, the window and the .desktop file have the name of the app id', () => {
  expect([manifest.desktopName, config.linux.syncDesktopName]).toEqual([`${config.appId}.desktop`, true]);
});

test('the icon is large enough for every platform', () => {
  const png = readFileSync(join(root, config.icon));
  expect([png.readUInt32BE(16), png.readUInt32BE(20)]).toEqual([1024, 1024]);
});
