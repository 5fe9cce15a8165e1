import { contextBridge, ipcRenderer, webUtils } from 'electron';
import type { Bridge, Push } from '../../shared/api/contract';
import { CALL_CHANNEL, PUSH_CHANNEL } from './channels';

const listeners = new Set<(push: Push) => void>();

// The event object would hand the page `ipcRenderer`, so only the push is passed on.
ipcRenderer.on(PUSH_CHANNEL, (_event, push: Push) => {
  for (const listener of listeners) listener(push);
});

const bridge: Bridge = {
  call: (name, input) => ipcRenderer.invoke(CALL_CHANNEL, name, input),
  subscribe(listener) {
    listeners.add(listener);
    return () => void listeners.delete(listener);
  },
  pathOf: (file) => webUtils.getPathForFile(file as File) || null,
};

contextBridge.exposeInMainWorld('memscope', bridge);
