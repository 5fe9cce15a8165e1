import { safeStorage } from 'electron';
import type { KeptKeys } from '../../shared/api/calls/host';
import { MemscopeError } from '../../shared/model/errors';
import { readJsonObject, writePrivateJson } from '../support/json-file';
import { profileFile } from './profile';

const NO_KEYRING =
  'This system offers no keyring to encrypt a key with. Set its variable in the environment instead.';

/** API keys, encrypted by the system's keychain. They leave this process only towards a model's endpoint. */
export class KeyVault {
  readonly #file = profileFile('keys.json');
  readonly #onChange: (keys: Record<string, string>) => void;

  constructor(onChange: (keys: Record<string, string>) => void) {
    this.#onChange = onChange;
    onChange(this.#decrypted());
  }

  describe(): KeptKeys {
    const canKeep = canEncrypt();
    return { canKeep, whyNot: canKeep ? null : NO_KEYRING, variables: Object.keys(this.#decrypted()).sort() };
  }

  set(variable: string, key: string): KeptKeys {
    if (!canEncrypt()) throw new MemscopeError('refused', NO_KEYRING);
    return this.#save(variable, safeStorage.encryptString(key).toString('base64'));
  }

  clear(variable: string): KeptKeys {
    return this.#save(variable, undefined);
  }

  #save(variable: string, encrypted: string | undefined): KeptKeys {
    writePrivateJson(this.#file, { ...readJsonObject(this.#file), [variable]: encrypted });
    this.#onChange(this.#decrypted());
    return this.describe();
  }

  #decrypted(): Record<string, string> {
    const keys: Record<string, string> = {};
    for (const [variable, encrypted] of Object.entries(readJsonObject(this.#file))) {
      try {
        keys[variable] = safeStorage.decryptString(Buffer.from(String(encrypted), 'base64'));
      } catch {
        // The keyring is locked or new. The key shows as not set, and stays in the file for next time.
      }
    }
    return keys;
  }
}

/** Without a keyring, Linux "encrypts" with a password that everybody knows. */
function canEncrypt(): boolean {
  if (!safeStorage.isEncryptionAvailable()) return false;
  return process.platform !== 'linux' || safeStorage.getSelectedStorageBackend() !== 'basic_text';
}
