const words = ["web10", "web2", "Web2", "web02", "web-1", "web_1", "wéb2", "web", "10", "9", "a.b", "A", ""];
const sorted = (...settings) => words.toSorted((a, b) => a.localeCompare(b, ...settings));

exports.orders = [
  sorted(),
  sorted("en", { numeric: true }),
  sorted(undefined, { numeric: true, sensitivity: "base" }),
  sorted("de-DE", { sensitivity: "accent" }),
  sorted(["fr"], { sensitivity: "case", caseFirst: "upper" }),
];

exports.numbers = [0, -0, 1234, -1234567.8915, 1.005, 0.0005, 999.9995, 1e21, 1.5e-7, NaN, -Infinity, 2n ** 70n].map((n) => [
  n.toLocaleString("en-US"),
  n.toLocaleString("en-GB", { minimumFractionDigits: 2, maximumFractionDigits: 2 }),
  n.toLocaleString("en", { minimumIntegerDigits: 2, useGrouping: false }),
]);

const utc = ["en-US", { timeZone: "UTC" }];
exports.dates = [new Date(0), new Date("2031-11-09T12:05:07Z"), new Date(NaN)].map((date) => [
  date.toLocaleString(...utc),
  date.toLocaleDateString(...utc),
  date.toLocaleTimeString(...utc),
]);

exports.rest = [[1000, null, [2000]].toLocaleString("en-US"), "İstanbul".toLocaleLowerCase("en"), "straße".toLocaleUpperCase()];
