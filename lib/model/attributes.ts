/** What an author other than the catalog says of a node is stored under a name of its own, so neither erases the other. */

export function storedAttribute(name: string, by: string | undefined): string {
  return by === undefined ? name : `${name}:${by}`;
}

/** The name without its author. */
export function attributeNamed(stored: string): string {
  return stored.split(':', 1)[0];
}
