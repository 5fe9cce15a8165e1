import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { asNumber, asString } from './json';
import { readJsonObject, writePrivateJson } from './json-file';
import { systemProcesses } from './processes';

/** How an agent on this machine finds the server of a store. The file exists while the server runs. */
export interface Discovery {
  url: string;
  token: string;
  pid: number;
}

export function discoveryFile(storeFolder: string): string {
  return join(storeFolder, 'server.json');
}

/** Null when there is no such file, or the server that wrote it was killed. */
export function readDiscovery(storeFolder: string): Discovery | null {
  const fields = readJsonObject(discoveryFile(storeFolder));
  const [url, token, pid] = [asString(fields.url), asString(fields.token), asNumber(fields.pid)];
  if (!url || !token || !pid) return null;
  const { self, liveness } = systemProcesses();
  return liveness({ pid, host: self.host }) === 'alive' ? { url, token, pid } : null;
}

/** Returns the function that withdraws the file, unless a later server has replaced it. */
export function writeDiscovery(storeFolder: string, discovery: Discovery): () => void {
  writePrivateJson(discoveryFile(storeFolder), discovery);
  return () => {
    if (readDiscovery(storeFolder)?.token === discovery.token) rmSync(discoveryFile(storeFolder));
  };
}
