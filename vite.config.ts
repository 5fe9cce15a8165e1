import react from '@vitejs/plugin-react';
import { defineConfig } from 'vite';

/** The renderer. `scripts/build.js` builds it along with everything that runs in Node. */
export default defineConfig({
  root: 'renderer',
  base: './',
  plugins: [react()],
  build: { outDir: '../dist/renderer', emptyOutDir: true, chunkSizeWarningLimit: 1500 },
});
