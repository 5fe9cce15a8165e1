import { ensureBuild } from './run.js';

ensureBuild();

// npm runs a script in the project's folder, but paths are meant from where the person stands.
process.chdir(process.env.INIT_CWD ?? '.');
// An installed `memscope` never downloads anything. A checkout may fetch Electron's runtime.
process.env.MEMSCOPE_FETCH_ELECTRON ??= '1';
await import('../dist/memscope.js');
