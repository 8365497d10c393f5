/** The two metrics of the GenAI conventions. */
import * as api from "@opentelemetry/api";
import type { Usage } from "../index.ts";
import { promptTokens } from "../model/usage.ts";
import { SCHEMA_URL } from "./attributes.ts";

/** Fourteen bounds, each `factor` times the last, as the conventions advise. */
const bucketsFrom = (first: number, factor: number): api.MetricAdvice => ({
  explicitBucketBoundaries: Array.from({ length: 14 }, (_, index) => first * factor ** index),
});

interface Instruments {
  provider: api.MeterProvider;
  tokens: api.Histogram;
  duration: api.Histogram;
}

function instrumentsOf(provider: api.MeterProvider): Instruments {
  const meter = provider.getMeter("toolwright", undefined, { schemaUrl: SCHEMA_URL });
  return {
    provider,
    tokens: meter.createHistogram("gen_ai.client.token.usage", { unit: "{token}", advice: bucketsFrom(1, 4) }),
    duration: meter.createHistogram("gen_ai.client.operation.duration", { unit: "s", advice: bucketsFrom(0.01, 2) }),
  };
}

export class Metrics {
  readonly #provider: api.MeterProvider | undefined;
  #instruments: Instruments | undefined;

  constructor(provider: api.MeterProvider | undefined) {
    this.#provider = provider;
  }

  /** The global provider may be set after the Agent is made, and unlike a tracer, a meter does not follow it. */
  get #current(): Instruments {
    const provider = this.#provider ?? api.metrics.getMeterProvider();
    if (this.#instruments?.provider !== provider) this.#instruments = instrumentsOf(provider);
    return this.#instruments;
  }

  addTokens(usage: Usage, labels: api.Attributes): void {
    const { tokens } = this.#current;
    tokens.record(promptTokens(usage), { ...labels, "gen_ai.token.type": "input" });
    tokens.record(usage.outputTokens, { ...labels, "gen_ai.token.type": "output" });
  }

  addDuration(milliseconds: number, labels: api.Attributes): void {
    this.#current.duration.record(milliseconds / 1000, labels);
  }
}
