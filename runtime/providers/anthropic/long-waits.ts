const LONGEST_WAIT_SECONDS = 300;

function secondsToWait(headers: Headers): number {
  const after = headers.get("retry-after") ?? "";
  return Number(headers.get("retry-after-ms")) / 1000 || Number(after) || (Date.parse(after) - Date.now()) / 1000;
}

/** The SDK waits in silence for as long as `retry-after` says, even for days. Past the limit, the request fails instead. */
export function withoutLongWaits(given: typeof fetch | undefined): typeof fetch {
  return async (url, init) => {
    const response = await (given ?? fetch)(url, init);
    if (response.ok || !(secondsToWait(response.headers) > LONGEST_WAIT_SECONDS)) return response;
    const headers = new Headers(response.headers);
    headers.set("x-should-retry", "false");
    return new Response(response.body, { status: response.status, headers });
  };
}
