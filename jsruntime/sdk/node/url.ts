import { URL, URLSearchParams } from "../globals/url";
import path from "./path";
import * as querystring from "./querystring";

export { URL, URLSearchParams };

export function fileURLToPath(url: string | URL): string {
  const { protocol, pathname } = new URL(String(url));
  if (protocol !== "file:") {
    throw new TypeError(`${url} is not a file: URL`);
  }
  const file = decodeURIComponent(pathname);
  return path.sep === "/" ? file : path.normalize(file.slice(1));
}

export function pathToFileURL(file: string): URL {
  const steps = path.resolve(file).split(path.sep).filter(Boolean);
  return new URL(`file:///${steps.map((step) => encodeURIComponent(step).replace("%3A", ":")).join("/")}`);
}

/** Node's older parser, which also takes a URL with no scheme or host. */
export function parse(text: string, parseQuery = false) {
  const [, protocol, auth, hostname, port, pathname, search, hash] =
    /^([a-z][a-z\d+.-]*:)?(?:\/\/(?:([^/?#]*)@)?(\[[^\]]*\]|[^/?#:]*)(?::(\d+))?)?([^?#]*)(\?[^#]*)?(#.*)?$/is.exec(
      text.trim(),
    ) ?? [];
  const located = hostname !== undefined;
  const parts = {
    protocol: protocol?.toLowerCase() ?? null,
    slashes: located || null,
    auth: auth === undefined ? null : decodeURIComponent(auth),
    host: located ? hostname.toLowerCase() + (port ? `:${port}` : "") : null,
    port: port ?? null,
    hostname: hostname?.toLowerCase().replace(/^\[|\]$/g, "") ?? null,
    hash: hash ?? null,
    search: search ?? null,
    query: parseQuery ? querystring.parse(search?.slice(1) ?? "") : (search?.slice(1) ?? null),
    pathname: pathname || (/^(https?|ftp|wss?):$/i.test(protocol) ? "/" : null),
  };
  return { ...parts, path: (parts.pathname ?? "") + (search ?? "") || null, href: format(parts) };
}

export function format(url: any): string {
  if (typeof url === "string" || url instanceof URL) {
    return String(url);
  }
  const lead = (mark: string, part?: string) => (part && !part.startsWith(mark) ? mark + part : (part ?? ""));
  const protocol = url.protocol ? url.protocol.replace(/:?$/, ":") : "";
  const host = url.host ?? (url.hostname ?? "") + lead(":", url.port?.toString());
  const auth = url.auth ? `${encodeURIComponent(url.auth).replace("%3A", ":")}@` : "";
  const slashes = url.slashes || (host && /^(https?|ftp|file|wss?):$/.test(protocol)) ? "//" : "";
  const search = url.search ?? (typeof url.query === "object" && url.query ? querystring.stringify(url.query) : "");
  return (
    protocol + slashes + auth + host + lead(host ? "/" : "", url.pathname) + lead("?", search) + lead("#", url.hash)
  );
}

export function resolve(from: string, to: string): string {
  return new URL(to, from).href;
}
