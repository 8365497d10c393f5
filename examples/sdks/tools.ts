import type { Octokit } from "@octokit/rest";
import type Stripe from "stripe";
import { tool } from "toolwright";

export interface Deps {
  /** The repository that this run may write to. */
  repo: string;
}

export function supportTools(stripe: Stripe, octokit: Octokit) {
  const findCharge = tool(stripe.charges.retrieve, {
    name: "findCharge",
    pick: ["id"],
    describe: { id: "The charge's id, such as ch_123." },
  });

  const refunds = tool(stripe.refunds, {
    methods: {
      create: {
        name: "refund",
        requiresConfirmation: true,
        pick: ["charge", "amount", "reason"],
        describe: { amount: "In cents. Leave it out to refund the whole charge." },
        fixed: { "metadata.by": "agent", "options.idempotencyKey": ({ callId }) => callId },
      },
    },
  });

  const openIssue = tool(octokit.rest.issues.create, {
    name: "openIssue",
    requiresConfirmation: true,
    pick: ["title", "body"],
    fixed: { owner: "acme", repo: ({ deps }) => deps.repo },
    postHook: ({ result }) => Object(result).data.html_url,
  });

  return [findCharge, refunds, openIssue];
}
