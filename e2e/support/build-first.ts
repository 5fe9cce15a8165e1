import { builtFile } from '../../electron/host/testing/built';

export default function buildFirst() {
  builtFile('memscope.js');
}
