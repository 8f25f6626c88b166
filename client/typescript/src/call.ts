// The life of one of the client's calls, which may make several RPCs.

import type { DescMessage, DescMethod, MessageShape } from "@bufbuild/protobuf";
import { checkKeys, kindOf, mismatch } from "./checks.js";
import { GridpathError } from "./errors.js";
import { sendWithRetries } from "./transport/retry.js";
import type { Bounds, Transport } from "./transport/transport.js";
import type { CallOptions } from "./types/requests.js";
import { present } from "./wire/decode.js";

export type Method<Input extends DescMessage, Output extends DescMessage> = DescMethod & {
  input: Input;
  output: Output;
};

/** Timers fire at once past this. */
const maxTimeoutMs = 2 ** 31 - 1;

export class Call implements Bounds {
  readonly signal: AbortSignal;
  readonly deadline: number = Infinity;
  readonly #transport: Transport;
  readonly #controller = new AbortController();
  readonly #timer: ReturnType<typeof setTimeout> | undefined;

  constructor(transport: Transport, options: CallOptions) {
    checkKeys(options, "", ["signal", "timeoutMs"]);
    const { signal, timeoutMs = Infinity } = options;
    if (signal !== undefined && kindOf(signal) !== "AbortSignal") throw mismatch("signal", signal, "an AbortSignal");
    if (typeof timeoutMs !== "number" || !(timeoutMs > 0)) throw mismatch("timeoutMs", timeoutMs, "a number above 0");
    signal?.throwIfAborted();
    this.#transport = transport;
    this.signal = signal ? AbortSignal.any([signal, this.#controller.signal]) : this.#controller.signal;
    if (timeoutMs <= maxTimeoutMs) {
      this.deadline = Date.now() + timeoutMs;
      const expire = () => this.end(new GridpathError("deadline-exceeded", `the call took over ${timeoutMs} ms`));
      this.#timer = setTimeout(expire, timeoutMs);
    }
  }

  async *stream<Input extends DescMessage, Output extends DescMessage>(
    method: Method<Input, Output>,
    ...requests: MessageShape<Input>[]
  ): AsyncIterable<MessageShape<Output>> {
    try {
      for await (const reply of sendWithRetries(this.#transport, method, requests, this)) {
        this.signal.throwIfAborted();
        yield reply as MessageShape<Output>;
      }
    } catch (error) {
      throw this.signal.aborted ? this.signal.reason : error;
    }
  }

  async unary<Input extends DescMessage, Output extends DescMessage>(
    method: Method<Input, Output>,
    ...requests: MessageShape<Input>[]
  ): Promise<MessageShape<Output>> {
    let last: MessageShape<Output> | undefined;
    for await (last of this.stream(method, ...requests));
    return present(last);
  }

  /** Stops whatever is still running, which then throws the reason. */
  end(reason: unknown = "the call has ended"): void {
    clearTimeout(this.#timer);
    this.#controller.abort(reason);
  }
}
