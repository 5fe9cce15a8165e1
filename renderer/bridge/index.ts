import type { Bridge } from '../../shared/api/contract';
import { createHttpBridge } from './http-bridge';

declare global {
  interface Window {
    /** Set by the desktop app's preload. */
    memscope?: Bridge;
  }
}

export const bridge: Bridge = window.memscope ?? createHttpBridge();

export { useConnection } from './connection';
export { type UploadFile, type UploadProgress, uploadFiles } from './upload';
