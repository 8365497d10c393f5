/** Loaded before an example, it sends all but loopback requests to the stand-in for Yahoo. */
import { yahooStandIn } from "../finance/yahoo-stand-in.ts";

const realFetch = globalThis.fetch;
const yahoo = yahooStandIn();

globalThis.fetch = (url, init) => (new URL(String(url)).hostname === "127.0.0.1" ? realFetch : yahoo.fetch)(url, init);
