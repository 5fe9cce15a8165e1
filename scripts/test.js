import { ensureChromium, HOW_TO_GET_A_BROWSER } from './browser.js';
import { ensureDependencies } from './dependencies.js';
import { ensureBuild, npm, quit } from './run.js';

const run = (script) => npm(['run', '--silent', script]);

function runEndToEnd() {
  if (ensureChromium()) return run('test:e2e');
  console.error(HOW_TO_GET_A_BROWSER);
  return false;
}

ensureDependencies();
ensureBuild();

const checks = {
  lint: () => run('lint'),
  'type check': () => run('typecheck'),
  'unit tests': () => run('test:unit'),
  'end-to-end tests': runEndToEnd,
};

// Every check runs, so that one go shows all that is wrong.
const failed = Object.keys(checks).filter((name) => {
  console.log(`\n== ${name}`);
  return !checks[name]();
});
if (failed.length > 0) quit(`\nFailed: ${failed.join(', ')}.`);
console.log(`\nPassed: ${Object.keys(checks).join(', ')}.`);
