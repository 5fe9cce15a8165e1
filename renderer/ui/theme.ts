import { create } from 'zustand';

const CHOICES = ['system', 'light', 'dark'] as const;
const STORAGE_KEY = 'memscope.theme';
const TOKENS = [
  'bg',
  'bg-subtle',
  'border',
  'text',
  'text-muted',
  'accent',
  'danger',
  'warning',
  'warning-soft',
  'kind-system',
  'kind-summary',
  'kind-injected',
  'kind-prompt',
  'kind-reply',
  'kind-thinking',
  'kind-tool-call',
  'kind-tool-result',
  'kind-unlogged',
  'font',
] as const;

export type ThemeChoice = (typeof CHOICES)[number];

/** The values of `tokens.css`, for canvases. */
export type Palette = Record<(typeof TOKENS)[number], string>;

interface Theme {
  choice: ThemeChoice;
  isDark: boolean;
}

const systemIsDark = matchMedia('(prefers-color-scheme: dark)');

function apply(choice: ThemeChoice): Theme {
  const isDark = choice === 'system' ? systemIsDark.matches : choice === 'dark';
  document.documentElement.dataset.theme = isDark ? 'dark' : 'light';
  return { choice, isDark };
}

export const useTheme = create<Theme>(() =>
  apply(CHOICES.find((choice) => choice === localStorage.getItem(STORAGE_KEY)) ?? 'system'),
);

systemIsDark.addEventListener('change', () => useTheme.setState(({ choice }) => apply(choice)));

export function setTheme(choice: ThemeChoice): void {
  localStorage.setItem(STORAGE_KEY, choice);
  useTheme.setState(apply(choice));
}

export function cycleTheme(): void {
  setTheme(CHOICES[CHOICES.indexOf(useTheme.getState().choice) + 1] ?? 'system');
}

const palettes = new Map<boolean, Palette>();

export function usePalette(): Palette {
  const isDark = useTheme((theme) => theme.isDark);
  let palette = palettes.get(isDark);
  if (!palette) {
    const style = getComputedStyle(document.documentElement);
    palette = Object.fromEntries(
      TOKENS.map((name) => [name, style.getPropertyValue(`--${name}`)]),
    ) as Palette;
    palettes.set(isDark, palette);
  }
  return palette;
}
