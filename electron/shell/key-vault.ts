import { safeStorage } from 'electron';
import type { KeptKeys } from '../../shared/api/calls/host';
import { MemscopeError } from '../../shared/model/errors';
import { readJsonObject, writePrivateJson } from '../support/json-file';
import { profileFile } from './profile';

const NO_KEYRING =
  'This system offers no keyring to encrypt a key with. Set its variable in the environment instead.';

/** API keys, encrypted by the system's keychain. They leave this process only towards a model's endpoint. */
export class KeyVault {
  private readonly file = profileFile('keys.json');

  constructor(private readonly onChange: (keys: Record<string, string>) => void) {}

  /** Hands the keys over. The keychain may first ask the person for leave. */
  async load(): Promise<void> {
    this.onChange(await this.decrypted());
  }

  async describe(): Promise<KeptKeys> {
    const canKeep = (await encrypt('trial')) !== null;
    const variables = Object.keys(await this.decrypted()).sort();
    return { canKeep, whyNot: canKeep ? null : NO_KEYRING, variables };
  }

  async set(variable: string, key: string): Promise<KeptKeys> {
    const encrypted = await encrypt(key);
    if (encrypted === null) throw new MemscopeError('refused', NO_KEYRING);
    return this.change(variable, encrypted);
  }

  clear(variable: string): Promise<KeptKeys> {
    return this.change(variable, undefined);
  }

  private async change(variable: string, encrypted: string | undefined): Promise<KeptKeys> {
    this.write(variable, encrypted);
    await this.load();
    return this.describe();
  }

  private write(variable: string, encrypted: string | undefined): void {
    writePrivateJson(this.file, { ...readJsonObject(this.file), [variable]: encrypted });
  }

  private async decrypted(): Promise<Record<string, string>> {
    const keys: Record<string, string> = {};
    for (const [variable, encrypted] of Object.entries(readJsonObject(this.file))) {
      try {
        const bytes = Buffer.from(String(encrypted), 'base64');
        const { result, shouldReEncrypt } = await safeStorage.decryptStringAsync(bytes);
        keys[variable] = result;
        const renewed = shouldReEncrypt && (await encrypt(result));
        // The person may have changed the key while the keychain worked.
        if (renewed && readJsonObject(this.file)[variable] === encrypted) this.write(variable, renewed);
      } catch {
        // The keyring is locked or new. The key shows as not set, and stays in the file for next time.
      }
    }
    return keys;
  }
}

/**
 * In base64, or null without a keyring. `isAsyncEncryptionAvailable` cannot tell: it is always true
 * once the app is ready. Linux then falls back on a password that everybody knows, and tags the result "v10".
 */
async function encrypt(text: string): Promise<string | null> {
  const bytes = await safeStorage.encryptStringAsync(text).catch(() => null);
  if (!bytes || (process.platform === 'linux' && bytes.toString('latin1', 0, 3) === 'v10')) return null;
  return bytes.toString('base64');
}
