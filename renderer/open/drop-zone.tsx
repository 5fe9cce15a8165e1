import { FileDown } from 'lucide-react';
import { type ReactNode, useEffect, useState } from 'react';
import type { UploadFile } from '../bridge';
import { openFiles } from './opening';

async function filesUnder(entry: FileSystemEntry): Promise<UploadFile[]> {
  if (entry.isFile) {
    const file = await new Promise<File>((resolve, reject) =>
      (entry as FileSystemFileEntry).file(resolve, reject),
    );
    return [{ file, relativePath: entry.fullPath }];
  }
  const reader = (entry as FileSystemDirectoryEntry).createReader();
  const files: UploadFile[] = [];
  for (;;) {
    const batch = await new Promise<FileSystemEntry[]>((resolve, reject) =>
      reader.readEntries(resolve, reject),
    );
    if (batch.length === 0) return files;
    for (const child of batch) files.push(...(await filesUnder(child)));
  }
}

function openDropped({ files, items }: DataTransfer): void {
  // Entries can be taken only during the event.
  const entries = [...items].flatMap((item) => item.webkitGetAsEntry() ?? []);
  const walk = async (): Promise<UploadFile[]> => (await Promise.all(entries.map(filesUnder))).flat();
  void openFiles([...files], entries.some((entry) => entry.isDirectory) ? walk : undefined);
}

export function DropZone(): ReactNode {
  const [depth, setDepth] = useState(0);
  useEffect(() => {
    const listening = new AbortController();
    const listen = (
      type: 'dragenter' | 'dragover' | 'dragleave' | 'drop',
      handle?: (data: DataTransfer) => void,
    ): void =>
      addEventListener(
        type,
        (event) => {
          if (!event.dataTransfer?.types.includes('Files')) return;
          event.preventDefault();
          handle?.(event.dataTransfer);
        },
        { signal: listening.signal },
      );
    listen('dragenter', () => setDepth((old) => old + 1));
    listen('dragover');
    listen('dragleave', () => setDepth((old) => Math.max(0, old - 1)));
    listen('drop', (data) => {
      setDepth(0);
      openDropped(data);
    });
    return () => listening.abort();
  }, []);
  if (depth === 0) return null;
  return (
    <div className="drop-zone">
      <FileDown size={32} strokeWidth={1.5} aria-hidden />
      Drop logs or folders to open them
    </div>
  );
}
