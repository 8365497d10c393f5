/** A `fetch` that plays Yahoo, handshake included. It never opens a connection. */
import { chart, LISTINGS, quote, search, summaryModules, timeSeries } from "./yahoo-data.ts";

/** The library keeps one cookie and crumb for the whole process, so all stand-ins share theirs. */
let session = 1;

export function expireSession(): void {
  session++;
}

const failure = (status: number, code: string) =>
  Response.json({ finance: { result: null, error: { code, description: code } } }, { status });

function answer({ hostname, pathname, searchParams: query }: URL, cookie: string): Response {
  if (hostname === "finance.yahoo.com") {
    return new Response("", { headers: { "set-cookie": `A3=${session}; Domain=.yahoo.com; Path=/; Max-Age=3600` } });
  }
  if (pathname === "/v1/test/getcrumb") return new Response(`crumb-${session}`);
  if (pathname === "/v1/finance/search") return Response.json(search(Number(query.get("newsCount"))));

  const hasSession = cookie === `A3=${session}` && query.get("crumb") === `crumb-${session}`;
  if (pathname.includes("/finance/quote") && !hasSession) return failure(401, "Unauthorized");

  const symbol = query.get("symbols") ?? decodeURIComponent(pathname.slice(pathname.lastIndexOf("/") + 1));
  const listing = LISTINGS[symbol];
  if (pathname === "/v7/finance/quote") {
    return Response.json({ quoteResponse: { result: listing ? [quote(symbol, listing)] : [], error: null } });
  }
  if (pathname.startsWith("/ws/fundamentals-timeseries/")) {
    const frequency = query.get("type")?.startsWith("annual") ? "annual" : "quarterly";
    return Response.json({ timeseries: { result: listing?.accountsIn ? timeSeries(symbol, frequency) : [] } });
  }
  if (!listing) return failure(404, "Not Found");
  if (pathname.startsWith("/v8/finance/chart/")) return Response.json({ chart: { result: [chart(symbol, listing)] } });
  const wanted = query.get("modules")?.split(",") ?? [];
  const modules = Object.entries(summaryModules(symbol, listing)).filter(([name]) => wanted.includes(name));
  return Response.json({ quoteSummary: { result: [Object.fromEntries(modules)], error: null } });
}

/** `intercept` may answer a request itself, to play a fault. */
export function yahooStandIn(intercept?: (url: URL, init: RequestInit) => Promise<Response> | Response | undefined) {
  const requests: URL[] = [];
  async function fetch(input: string | URL | Request, init: RequestInit = {}): Promise<Response> {
    const url = new URL(String(input));
    requests.push(url);
    return intercept?.(url, init) ?? answer(url, new Headers(init.headers).get("cookie") ?? "");
  }
  return { fetch, requests };
}
