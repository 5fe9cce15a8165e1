/** What the loopback server and the page that it serves agree on. */
export const LOOPBACK = {
  /** The query parameter of the printed address. */
  tokenParameter: 'token',
  /** `POST <calls>/<name>` with the input as JSON; the answer is a `Reply`. */
  calls: '/api/calls',
  /** One `Push` a line, for as long as the page stays. Empty lines keep the connection alive. */
  pushes: '/api/pushes',
  /** `POST` starts an upload, `PUT <uploads>/<id>?path=` adds a file, `DELETE <uploads>/<id>` gives up. */
  uploads: '/api/uploads',
  heartbeatMs: 10_000,
} as const;

export interface UploadTicket {
  id: string;
  folder: string;
}
