/** Starts an agent and, at its first request, prints the time, the peak memory and the tools. No agent: bare Node. */
const [agent] = process.argv.slice(2);

function report(body) {
  const cost = { ms: performance.now(), mib: process.resourceUsage().maxRSS / 1024 };
  process.stdout.write(JSON.stringify({ ...cost, tools: JSON.parse(body).tools }), () => process.exit());
  return new Promise(() => {});
}

if (agent) {
  const { start } = await import(agent);
  await start({ apiKey: "none", baseURL: "http://127.0.0.1", fetch: (_, { body }) => report(body) })("Order tea.");
} else {
  await report('{ "tools": [] }');
}
