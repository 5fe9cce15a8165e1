import type { Derived, DerivedKind } from '../../shared/model/deletion';
import { copyDeletions } from './deleted-copy';
import { type Family, familyOf } from './erase/family';
import { eraseLearning, proceduresFrom } from './erase/learning';
import { eraseNoteHistory, notesFrom } from './erase/notes';
import { requestWipe } from './erase/wipe';
import { deleteNote } from './memory/notes';
import { deleteProcedure } from './memory/procedures';
import { projectPinsFrom, removePin } from './pins';
import { deleteSession, findSession } from './sessions';
import type { Store } from './store';

/** What came from a session, from its subagents or from its forks. */
export function derivedFrom(store: Store, { forks, all }: Family): Derived {
  return {
    forks: forks.map(({ id, title, relation }) => ({ id, title, relation })),
    notes: notesFrom(store, all),
    procedures: proceduresFrom(store, all),
    pins: projectPinsFrom(store, all),
  };
}

export function sessionsToDelete({ own, all }: Family, alsoDelete: DerivedKind[]): string[] {
  return alsoDelete.includes('forks') ? all : own;
}

/** Deletes the rows in one transaction. Their text lies in the files until `wipe` has run. */
export function eraseSession(store: Store, id: string, alsoDelete: DerivedKind[]): void {
  store.write(() => {
    const family = familyOf(store, id);
    const derived = derivedFrom(store, family);
    const sessionIds = sessionsToDelete(family, alsoDelete);
    const notes = alsoDelete.includes('notes') ? derived.notes : [];
    const filenames = alsoDelete.includes('procedures') ? derived.procedures.map((it) => it.filename) : [];

    for (const note of notes) deleteNote(store, note.id);
    eraseNoteHistory(store, notes.length > 0 ? family.all : sessionIds);
    for (const filename of filenames) deleteProcedure(store, filename);
    if (alsoDelete.includes('pins')) for (const pin of derived.pins) removePin(store, pin.id);
    eraseLearning(store, sessionIds, filenames);
    for (const each of sessionIds) if (findSession(store, each)) deleteSession(store, each);
    copyDeletions(store);
    requestWipe(store);
  });
}
