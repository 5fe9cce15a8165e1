import { hasDependencies } from './dependencies.js';
import { npm, quit, succeeds } from './run.js';

// A global install from git runs this without the dev dependencies, and with its own settings inherited.
if (!hasDependencies()) {
  const local = [
    '--global=false',
    '--location=project',
    '--prefix=.',
    '--dry-run=false',
    '--install-links=false',
  ];
  const quick = ['--include=dev', '--ignore-scripts', '--no-audit', '--no-fund', '--loglevel=error'];
  if (!npm(['ci', ...local, ...quick], { stdio: ['ignore', 2, 2] }))
    quit('The build tools could not be installed.');
}
if (!succeeds(process.execPath, ['scripts/build.js', '--if-stale']))
  quit('Memscope could not be built: see above.');
