import { Copy } from 'lucide-react';
import type { ReactNode } from 'react';
import { IconButton } from './button';
import { toast, toastError } from './toast';

type TextSource = string | (() => string | Promise<string>);

export async function copyText(source: TextSource): Promise<void> {
  try {
    await navigator.clipboard.writeText(typeof source === 'string' ? source : await source());
    toast('Copied');
  } catch (error) {
    toastError(error);
  }
}

export function CopyButton({ text, label = 'Copy' }: { text: TextSource; label?: string }): ReactNode {
  return <IconButton small icon={Copy} label={label} onClick={() => void copyText(text)} />;
}
