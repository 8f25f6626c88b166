/** The contents of PEM files, for gRPC. */
export interface Certificates {
  /** The authorities to trust, in place of Node's. */
  ca?: string | Uint8Array;
  /** With `key`, identifies this client for mutual TLS. */
  cert?: string | Uint8Array;
  key?: string | Uint8Array;
}

export interface ConnectOptions {
  /** A bearer token for every call. An empty one is not sent. */
  token?: string;
  /**
   * By default, gRPC is in clear text to this machine and uses TLS to any other, and a URL does as its scheme says.
   * `false` is the only way that a token leaves the machine unencrypted.
   */
  tls?: boolean | Certificates;
}
