import * as z from "zod";

const users = z.array(
  z.object({
    id: z.number(),
    name: z.string(),
    email: z.string(),
    isActive: z.boolean(),
    tags: z.array(z.string()),
    address: z.object({ city: z.string(), zip: z.string() }),
  }),
);

export function start(rows: unknown) {
  return async () => JSON.stringify(users.parse(rows));
}
