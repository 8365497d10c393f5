/** The staff's page: the refunds that wait, in every chat. */
import { type ReactNode, useCallback, useEffect, useState } from "react";
import type { ChatPending } from "toolwright/chat";
import { Arguments, Choice } from "./call.js";

interface Waiting {
  user: string;
  id: string;
  call: ChatPending;
}

const POLL_MS = 1500;

export function StaffInbox({ token }: { token: string }): ReactNode {
  const [inbox, setInbox] = useState<Waiting[]>();
  const [error, setError] = useState("");
  const [isAnswering, setAnswering] = useState(false);

  const request = useCallback(
    async (body?: object): Promise<Response | undefined> => {
      const headers = { authorization: `Bearer ${token}`, "content-type": "application/json" };
      const init = body ? { headers, method: "POST", body: JSON.stringify(body) } : { headers };
      const response = await fetch("/api/staff", init).catch(() => undefined);
      if (response?.ok) {
        setError("");
        return response;
      }
      setError(response ? await response.text() : "The server cannot be reached.");
      return undefined;
    },
    [token],
  );

  useEffect(() => {
    const load = async (): Promise<void> => setInbox(await (await request())?.json());
    void load();
    const timer = setInterval(load, POLL_MS);
    return () => clearInterval(timer);
  }, [request]);

  async function answer({ user, id, call }: Waiting, approved: boolean): Promise<void> {
    setAnswering(true);
    await request({ user, id, callId: call.id, approved });
    setAnswering(false);
  }

  return (
    <main>
      <header>
        <h1>Refunds to approve</h1>
      </header>
      {error && (
        <div className="error" role="alert">
          {error}
        </div>
      )}
      <ol>
        {inbox?.length === 0 && <li>Nothing is waiting.</li>}
        {inbox?.map((waiting) => (
          <li className="call" key={`${waiting.id} ${waiting.call.id}`}>
            <h2>{waiting.user}</h2>
            <Arguments args={waiting.call.args} />
            <Choice onChoose={isAnswering ? undefined : (approved) => answer(waiting, approved)} />
          </li>
        ))}
      </ol>
    </main>
  );
}
