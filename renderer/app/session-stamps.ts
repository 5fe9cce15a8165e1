import type { Query } from '@tanstack/react-query';

/** The calls whose answers change only with their session's stamp. Some of them are large, or read a whole session. */
const FOLLOWS_SESSION =
  /^(?:session\.|loss\.|trace\.phrase$|check\.report$|guards\.lanes$|memory\.marks$|insights\.step$)/;

export function sessionOfQuery({ queryKey: [name, input] }: Query): string | null {
  return FOLLOWS_SESSION.test(name as string) ? ((input as { id: string } | null)?.id ?? null) : null;
}

/** Tells which sessions a change to the store touched, so that another's import refetches none of this one. */
export class SessionStamps {
  private known = new Map<string, string>();

  constructor(private readonly stampOf: (id: string) => Promise<string>) {}

  /** A session that is new here, or cannot be asked about, counts as changed. */
  async changedAmong(ids: Iterable<string>): Promise<Set<string>> {
    const stamps = await Promise.all(
      [...new Set(ids)].map(async (id) => [id, await this.stampOf(id).catch(() => '')] as const),
    );
    const changed = stamps.filter(([id, stamp]) => stamp === '' || stamp !== this.known.get(id));
    this.known = new Map(stamps);
    return new Set(changed.map(([id]) => id));
  }
}
