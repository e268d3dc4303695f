// The browser's database, for what is too large for its stores. Its answers take time, and
// so may not come before a page closes. Nothing is ever pushed out of it to make room.

const TABLE = "documents";

/** @type {Promise<IDBDatabase> | undefined} It stays open, so that a write starts at once. */
let opened;

/** @returns {Promise<IDBDatabase>} */
function open() {
  return new Promise((resolve, reject) => {
    const opening = indexedDB.open("puzzled");
    opening.onupgradeneeded = () => opening.result.createObjectStore(TABLE);
    opening.onsuccess = () => resolve(opening.result);
    opening.onerror = () => reject(opening.error);
  });
}

/**
 * Runs one transaction, and resolves to its request's result once it has been committed, or
 * to undefined if the browser refuses.
 * @param {IDBTransactionMode} mode
 * @param {(table: IDBObjectStore) => IDBRequest} ask
 * @returns {Promise<any>}
 */
async function transact(mode, ask) {
  try {
    opened ??= open();
    const transaction = (await opened).transaction(TABLE, mode);
    const request = ask(transaction.objectStore(TABLE));
    // A write then outlives the page. Chromium loses a large value from a read that is hurried so.
    if (mode === "readwrite") transaction.commit();
    await new Promise((oncomplete, onabort) => Object.assign(transaction, { oncomplete, onabort }));
    return request.result;
  } catch {
    opened = undefined; // the browser may have closed it
    return undefined;
  }
}

/** @type {(name: string[], rank: number) => IDBKeyRange} The keys that are a name and then a lower number. */
const below = (name, rank) => IDBKeyRange.bound(name, [...name, rank], false, true);

export const database = {
  /** @param {string[]} key */
  get: (key) => transact("readonly", (table) => table.get(key)),
  /** @type {(key: IDBValidKey, value: unknown) => Promise<IDBValidKey | undefined>} Resolves to the key once it is stored. */
  set: (key, value) => transact("readwrite", (table) => table.put(value, key)),
  /** @type {(name: string[], rank: number) => Promise<any[] | undefined>} Resolves to the values, lowest first. */
  getBelow: (name, rank) => transact("readonly", (table) => table.getAll(below(name, rank))),
  /** @type {(name: string[], rank: number) => Promise<void>} */
  deleteBelow: (name, rank) => transact("readwrite", (table) => table.delete(below(name, rank))),
};
