import type { Feature } from './app/feature';

/** In a module of its own: the bundler hoists a glob's imports, and with them the features' styles. */
export const features = Object.values(
  import.meta.glob<Feature>('./*/feature.tsx', { eager: true, import: 'default' }),
);
