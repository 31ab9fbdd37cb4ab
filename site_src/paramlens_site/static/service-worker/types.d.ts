/** What offline.py writes at the top of the service worker. Paths are from the site's root. */
declare const deployment: {
  version: string;
  /** Stored at once, each with its hash. */
  assets: Record<string, string>;
  /** Stored at once, each with a text that only this deployment's copy holds. */
  pages: Record<string, string>;
  /** Stored when they are first seen. */
  others: string[];
  /** For a page that was never seen. Its links begin with `rootMark`. */
  offlinePage: string;
  rootMark: string;
};
