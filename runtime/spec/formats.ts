/** The string formats that the decoder enforces. The build refuses any other `@format`. */

const TIME = /^([01]\d|2[0-3])(:[0-5]\d){2}(\.\d+)?(z|[+-]([01]\d|2[0-3]):[0-5]\d)$/i;
const DURATION = /^P(?!$)(\d+W|(\d+Y)?(\d+M)?(\d+D)?(T(?=\d)(\d+H)?(\d+M)?(\d+S)?)?)$/;
const LABELS = /^(?!-)[a-z\d-]{1,63}(?<!-)(\.(?!-)[a-z\d-]{1,63}(?<!-))*\.?$/i;
const EMAIL = /^[\w!#$%&'*+/=?^`{|}~-]+(?:\.[\w!#$%&'*+/=?^`{|}~-]+)*@([^.]+\..*[^.])$/;
const URI = /^[a-z][a-z\d+.-]*:[\w.~:/?#[\]@!$&'()*+,;=%-]+$/i;
const IPV4 = /^((25[0-5]|(2[0-4]|1\d|[1-9])?\d)(\.(?!$)|$)){4}$/;

/** `Date` rolls 30 February over into March, so the day must come back as it was given. */
const isDate = (text: string): boolean =>
  /^\d{4}-\d\d-\d\d$/.test(text) && new Date(text).getUTCDate() === Number(text.slice(8));

const isHostname = (text: string): boolean => text.length < 254 && LABELS.test(text);

/** A valid text, for messages, and the test. */
type Format = readonly [example: string, accepts: (text: string) => boolean];

/** By name. Look names up with `Object.hasOwn`. */
export const FORMATS: Readonly<Record<string, Format>> = {
  "date-time": [
    "2030-01-31T09:30:00Z",
    (text) => isDate(text.slice(0, 10)) && /t/i.test(text.charAt(10)) && TIME.test(text.slice(11)),
  ],
  date: ["2030-01-31", isDate],
  time: ["09:30:00Z", (text) => TIME.test(text)],
  duration: ["P1DT12H", (text) => DURATION.test(text)],
  email: ["name@example.com", (text) => text.length < 255 && isHostname(EMAIL.exec(text)?.[1] ?? "")],
  hostname: ["example.com", isHostname],
  uri: ["https://example.com/a%20b", (text) => URI.test(text) && !/%(?![\da-f]{2})/i.test(text) && URL.canParse(text)],
  ipv4: ["192.0.2.1", (text) => IPV4.test(text)],
  ipv6: ["2001:db8::1", (text) => /^[\da-f:.]+$/i.test(text) && URL.canParse(`http://[${text}]`)],
  uuid: ["123e4567-e89b-42d3-a456-426614174000", (text) => /^[\da-f]{8}(-[\da-f]{4}){4}[\da-f]{8}$/i.test(text)],
};
