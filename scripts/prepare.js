import { hasDependencies, INSTALL_FLAGS } from './dependencies.js';
import { ensureBuild, npm, quit } from './run.js';

/** Undoes the settings of the npm command that is running us, which a child would inherit. */
const HERE = ['--global=false', '--location=project', '--prefix=.', '--dry-run=false'];

// npm also runs this when it only updates the lock file.
if (process.env.npm_config_package_lock_only === 'true') process.exit();

// A global install from git runs this without the dev dependencies.
if (!hasDependencies()) {
  const args = ['install', '--no-save', '--ignore-scripts', ...HERE, ...INSTALL_FLAGS];
  if (!npm(args, { stdio: ['ignore', 2, 2] })) quit('The build tools could not be installed: see above.');
}
ensureBuild();
