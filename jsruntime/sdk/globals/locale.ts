// The built-in functions that depend on a locale. goja's own ignore their arguments. Each of these gives what Node
// gives with the locale en-US as its default, or else reaches the boundary.
import { boundaryError } from "./missing";

type Locales = string | readonly string[] | undefined;
type Options = Record<string, unknown>;

function refuse(method: string, what: string): never {
  throw boundaryError(`${method} with ${what} is not available in Cairn, which has no locale data`);
}

function checkLocale(method: string, locales: Locales, known: RegExp): void {
  const locale = [locales].flat()[0];
  if (locale !== undefined && !known.test(locale)) {
    refuse(method, `the locale "${locale}"`);
  }
}

/** Refuses an option unless it is one of the known, with a value that the pattern matches. */
function checkOptions(method: string, options: Options, known: Record<string, RegExp>): void {
  for (const [key, value] of Object.entries(options)) {
    if (value !== undefined && !known[key]?.test(String(value))) {
      refuse(method, `${key}: ${JSON.stringify(value)}`);
    }
  }
}

const flag = /^(true|false)$/;
const compareByUnicode = String.prototype.localeCompare;

function otherCase(letter: string): string {
  const upper = letter.toUpperCase();
  return letter !== upper && upper.length === 1 ? upper : letter.toLowerCase();
}

/** Returns text that sorts by default as the given text does under the options. */
function sortable(text: string, { numeric, sensitivity, caseFirst }: Options): string {
  if (sensitivity === "base" || sensitivity === "case") {
    text = text.normalize("NFD").replace(/[\u0300-\u036f]/g, "");
  }
  if (sensitivity !== undefined && sensitivity !== "variant") {
    // Some letters, such as ø and ß, are equal to others in ways that only locale data can tell.
    const letter = /[^\u0300-\u036f\t-~]/.exec(text.normalize("NFD"));
    if (letter) {
      refuse("localeCompare", `sensitivity: "${sensitivity}" on "${letter[0]}"`);
    }
  }
  if (sensitivity === "base" || sensitivity === "accent") {
    text = text.toLowerCase();
  }
  if (caseFirst === "upper") {
    text = Array.from(text, otherCase).join("");
  }
  // A number that starts with its count of digits sorts by its value.
  return numeric ? text.replace(/0*(\d+)/g, (_, digits) => String(digits.length).padStart(4, "0") + digits) : text;
}

function localeCompare(this: string, that: string, locales?: Locales, options?: Options): number {
  if (locales === undefined && options === undefined) {
    return compareByUnicode.call(this, that);
  }
  // These languages sort in Unicode's default order.
  checkLocale("localeCompare", locales, /^(?!fr-ca)(en|de|fr|it|nl|pt|und)(-[a-z]{2})?$/i);
  const given = options ?? {};
  checkOptions("localeCompare", given, {
    numeric: flag,
    sensitivity: /^(base|accent|case|variant)$/,
    caseFirst: /^(upper|lower|false)$/,
    usage: /^sort$/,
    ignorePunctuation: /^false$/,
  });
  return compareByUnicode.call(sortable(String(this), given), sortable(String(that), given));
}

/** Returns a number's digits times 10 to the power of places, with a half rounded away from zero. */
function scaledDigits(magnitude: number | bigint, places: number): string {
  const [mantissa, exponent = "0"] = String(magnitude).split("e");
  const [whole, fraction = ""] = mantissa.split(".");
  const shift = Number(exponent) - fraction.length + places;
  const digits = BigInt(whole + fraction);
  const unit = BigInt(10) ** BigInt(Math.abs(shift));
  return String(shift >= 0 ? digits * unit : (digits + unit / BigInt(2)) / unit);
}

function formatNumber(value: number | bigint, locales: Locales, options: Options = {}): string {
  checkLocale("toLocaleString", locales, /^en(-(us|gb|ca|au))?$/i);
  const count = /^(1?\d|20)$/;
  checkOptions("toLocaleString", options, {
    style: /^decimal$/,
    useGrouping: flag,
    minimumIntegerDigits: /^([1-9]|1\d|2[01])$/,
    minimumFractionDigits: count,
    maximumFractionDigits: count,
  });
  const fewest = Number(options.minimumFractionDigits ?? 0);
  const most = Number(options.maximumFractionDigits ?? Math.max(fewest, 3));
  if (fewest > most) {
    throw new RangeError("maximumFractionDigits value is out of range.");
  }
  const sign = value < 0 || Object.is(value, -0) ? "-" : "";
  if (typeof value === "number" && !Number.isFinite(value)) {
    return Number.isNaN(value) ? "NaN" : `${sign}∞`;
  }
  const width = most + Number(options.minimumIntegerDigits ?? 1);
  const digits = scaledDigits(value < 0 ? -value : value, most).padStart(width, "0");
  const whole = digits.slice(0, digits.length - most);
  const fraction = digits.slice(whole.length).replace(/0+$/, "").padEnd(fewest, "0");
  const grouped = options.useGrouping === false ? whole : whole.replace(/\B(?=(\d{3})+$)/g, ",");
  return sign + grouped + (fraction && `.${fraction}`);
}

function formatDate(method: string, date: Date, locales: Locales, options: Options = {}) {
  if (Number.isNaN(date.getTime())) {
    return undefined;
  }
  checkLocale(method, locales, /^en(-us)?$/i);
  checkOptions(method, options, { timeZone: /^(etc\/)?utc$/i });
  // Moved by the zone's offset, the date reads in UTC as the clock does there.
  const clock = new Date(date.getTime() - (options.timeZone ? 0 : date.getTimezoneOffset() * 60_000));
  if (clock.getUTCFullYear() < 1) {
    refuse(method, "a year before 1");
  }
  const hours = clock.getUTCHours();
  const minutesAndSeconds = clock.toISOString().slice(-10, -5);
  return {
    day: `${clock.getUTCMonth() + 1}/${clock.getUTCDate()}/${clock.getUTCFullYear()}`,
    time: `${hours % 12 || 12}:${minutesAndSeconds} ${hours < 12 ? "AM" : "PM"}`,
  };
}

function dateMethod(method: string, ...parts: ("day" | "time")[]) {
  return function (this: Date, locales?: Locales, options?: Options): string {
    const formatted = formatDate(method, this, locales, options);
    return formatted ? parts.map((part) => formatted[part]).join(", ") : "Invalid Date";
  };
}

function caseMethod(method: string, plain: () => string) {
  return function (this: string, locales?: Locales): string {
    // Azerbaijani, Greek, Armenian, Lithuanian and Turkish have rules of their own.
    checkLocale(method, locales, /^(?!(az|el|hy|lt|tr)\b)/i);
    return plain.call(this);
  };
}

function numberToLocaleString(this: number | bigint, locales?: Locales, options?: Options): string {
  return formatNumber(this.valueOf(), locales, options);
}

function listToLocaleString(this: ArrayLike<any>, locales?: Locales, options?: Options): string {
  return Array.from(this, (item) => item?.toLocaleString(locales, options) ?? "").join(",");
}

/** Replaces goja's functions. */
export function install(): void {
  Object.assign(String.prototype, {
    localeCompare,
    toLocaleLowerCase: caseMethod("toLocaleLowerCase", String.prototype.toLowerCase),
    toLocaleUpperCase: caseMethod("toLocaleUpperCase", String.prototype.toUpperCase),
  });
  Object.assign(Date.prototype, {
    toLocaleString: dateMethod("toLocaleString", "day", "time"),
    toLocaleDateString: dateMethod("toLocaleDateString", "day"),
    toLocaleTimeString: dateMethod("toLocaleTimeString", "time"),
  });
  for (const prototype of [Number.prototype, BigInt.prototype]) {
    Object.assign(prototype, { toLocaleString: numberToLocaleString });
  }
  for (const prototype of [Array.prototype, Object.getPrototypeOf(Uint8Array.prototype)]) {
    Object.assign(prototype, { toLocaleString: listToLocaleString });
  }
}
