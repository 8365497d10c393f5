import { expect, test } from "vitest";
import { isExponential } from "../../transformer/schema/backtracking.ts";

const lines = (text: string) => text.trim().split("\n");

test.each(
  lines(String.raw`
^([a-z]+\s?)+$
^(a+)+$
^(a*)*$
^(a|a)*$
^(\w|\d)+$
^(a|ab|b)*$
(x+x+)+y
^(.*,){20}$
^(\w+\s?){1,50}$
^(\d+\d+,)+$
^(,(?:\w+|\d+))*$
^([\p{L}\d]+ ?)*$
^(?=(a+)+$)
^(?<word>\w+)+\k<word>$
`),
)("%s is exponential", (pattern) => expect(isExponential(pattern)).toBe(true));

test.each(
  lines(String.raw`
^[a-z0-9]+(-[a-z0-9]+)*$
^(\d{1,3}\.){3}\d{1,3}$
^([a-z0-9]([a-z0-9-]{0,61}[a-z0-9])?\.)+[a-z]{2,}$
^(?:[A-Za-z0-9+/]{4})*(?:[A-Za-z0-9+/]{2}==)?$
^(/[^/]+)+/?$
^\p{L}+( \p{L}+)*$
^(\p{Lu}\p{Ll}+)+$
^(?:(?!ab).)*$
^"(\\.|[^"\\])*"$
^(\s*\d+\s*,)*\s*\d+$
^(a)(b\1)*$
^(\d+,?){1,3}$
^[a-z\d](?:[a-z\d]|-(?=[a-z\d])){0,38}$
^\d+(?:\.(?:0|[1-9]\d*|\d*[a-zA-Z-][0-9a-zA-Z-]*))*$
^(jan|jun|jul)(,(jan|jun|jul))*$
^(\w{1,99999},)+$
`),
)("%s is not", (pattern) => expect(isExponential(pattern)).toBe(false));
