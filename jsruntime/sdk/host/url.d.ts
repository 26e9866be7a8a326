// What internal/nodejs/url.go gives the SDK.

export interface Parts {
  protocol: string;
  username: string;
  password: string;
  hostname: string;
  port: string;
  pathname: string;
  /** Without its "?", as hash is without its "#". */
  search: string;
  hash: string;
}

/** Resolves a URL against a base, which may be "". */
export function parse(url: string, base: string): Parts;
/** Decodes one name or value of a query. */
export function unescape(text: string): string;
