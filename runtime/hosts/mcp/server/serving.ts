/** A server that `serveMcp` has started. `await using` closes it. */
export interface RunningMcpServer extends AsyncDisposable {
  /** Where clients connect over HTTP. Over stdio it is empty. */
  readonly url: string;
  /** Settles once the server has closed: by `close`, or over stdio because the client has left. */
  readonly closed: Promise<void>;
  /** Stops serving, and aborts the calls that are running. */
  close(): Promise<void>;
}

/** One transport's part of a running server. */
export type Serving = Omit<RunningMcpServer, keyof AsyncDisposable>;
