// goja has no Intl. This is the one part of it that needs no locale data.
import * as host from "../host/bytes";
import { boundaryError, missingMembers } from "./missing";

class Segmenter {
  constructor(_locale?: string, options?: { granularity?: string }) {
    if ((options?.granularity ?? "grapheme") !== "grapheme") {
      throw boundaryError(`Intl.Segmenter by ${options?.granularity} is not available in Cairn`);
    }
  }

  segment(input: string): { segment: string; index: number; input: string }[] {
    let end = 0;
    return Array.from(host.graphemes(input), (segment) => ({
      segment,
      index: (end += segment.length) - segment.length,
      input,
    }));
  }
}

export default {
  Segmenter,
  ...missingMembers(
    "Intl",
    "Collator DateTimeFormat DisplayNames ListFormat Locale NumberFormat PluralRules RelativeTimeFormat",
  ),
};
