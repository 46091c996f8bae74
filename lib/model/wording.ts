/** Counts and lists in sentences, alike in the pages, the API and the commands. */

export const formatCount = (count: number): string => count.toLocaleString('en-US');

export function counted(
  count: number,
  one: string,
  many = `${one.replace(/(?<=[^aeiou])y$/, 'ie')}s`,
): string {
  return `${formatCount(count)} ${count === 1 ? one : many}`;
}

let lists: Intl.ListFormat | undefined;

/** Made on first use, since loading the locale would slow the start of every command. */
export const inWords = {
  format: (items: Iterable<string>): string => (lists ??= new Intl.ListFormat('en-GB')).format(items),
};

/** The first `most` of the items, and then such as "3 more". `total` is for items that are cut short already. */
export function firstFew(items: string[], most: number, total = items.length): string[] {
  return total > most ? [...items.slice(0, most), `${formatCount(total - most)} more`] : items;
}

/** Such as "a, b and 3 more", or "a, b" where that is all. */
export function listOfFew(items: string[], most: number): string {
  const few = firstFew(items, most);
  return items.length > most ? `${few.slice(0, most).join(', ')} and ${few[most]}` : few.join(', ');
}

export const capitalised = (text: string): string => text.charAt(0).toUpperCase() + text.slice(1);
