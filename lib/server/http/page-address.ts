/** A page of the shell. Next's own paths begin with `_`, and it redirects those that end in `/`. */
const SHELL_PAGE = /^\/(?!_|sign-in$)(.*[^/])?$/;

/**
 * The address at which Next renders a page: without the query, which only the browser reads.
 *
 * Next notes in each history entry the query that its page was rendered for. If that varies, Back after a reload
 * fetches the page again and finds it at odds with the note, and a second Back meanwhile freezes the router for good.
 */
export function pageAddress(url: string): string {
  const [path] = url.split('?', 1);
  if (!SHELL_PAGE.test(path)) return url;
  // Next's own parameter, which it checks against the request's headers.
  const own = url
    .slice(path.length + 1)
    .split('&')
    .findLast((pair) => /^_rsc(=|$)/.test(pair));
  return own ? `${path}?${own}` : path;
}
