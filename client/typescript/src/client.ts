import { create, type DescMessage, type MessageShape } from "@bufbuild/protobuf";
import { Call, type Method } from "./call.js";
import { asObject, checkKeys, mismatch } from "./checks.js";
import { GridpathError, invalid } from "./errors.js";
import { GridSchema, type Grid as WireGrid } from "./gen/gridpath/v1/grid_pb.js";
import { GridPathService } from "./gen/gridpath/v1/service_pb.js";
import type { Transport } from "./transport/transport.js";
import type { InlineGrid } from "./types/grid.js";
import type {
  BatchRequest,
  CallOptions,
  EditMapRequest,
  FieldRequest,
  FieldsByHeadingRequest,
  MapWrite,
  MatrixRequest,
  PrepareOptions,
  PrepareRequest,
  PutMapRequest,
  SolveRequest,
  TraceRequest,
} from "./types/requests.js";
import type {
  FetchedGrid,
  Field,
  GridListing,
  Limits,
  MapListing,
  Matrix,
  Prepared,
  Result,
  TraceEvent,
} from "./types/results.js";
import { bandsOf, bulkOf, placeInWhole } from "./wire/bands.js";
import { eventsOf, fieldsOf, gridOf, limitsOf, matrixOf, present, resultOf } from "./wire/decode.js";
import { encode } from "./wire/encode.js";
import { withBareRows } from "./wire/status.js";

const rpc = GridPathService.method;

/** The largest grid that putMap sends in its own request. */
const maxInlineBytes = 19 << 20;

/**
 * A connection to a server or its replicas, made by `connect`. Keep one for the whole program.
 *
 * A call that returns an iterator starts when a loop reads it, and is cancelled when the loop ends.
 */
export class Client {
  readonly #transport: Transport;
  readonly #running = new Set<Call>();
  #closed = false;

  constructor(transport: Transport) {
    this.#transport = transport;
  }

  /** Finds one cheapest path. The result's `cost` is undefined when there is none. */
  async solve(request: SolveRequest, options?: CallOptions): Promise<Result> {
    return resultOf(present((await this.#ask(rpc.solve, request, options)).result));
  }

  /** Yields a search as it runs: "started", every "expansion", then "result". A slow loop slows the search. */
  trace(request: TraceRequest, options?: CallOptions): AsyncGenerator<TraceEvent, void> {
    return this.#iterate(
      request,
      options,
      (call) => call.stream(rpc.trace, encode(rpc.trace.input, request)),
      eventsOf,
    );
  }

  /** Answers many queries on all the server's cores, and yields the results in the order of the queries. */
  batch(request: BatchRequest, options?: CallOptions): AsyncGenerator<Result, void> {
    const replies = (call: Call) => call.stream(rpc.solveBatch, encode(rpc.solveBatch.input, request));
    return this.#iterate(request, options, replies, ({ results }) => results.map(resultOf));
  }

  /** Gives the cost from every source to every target. */
  matrix(request: MatrixRequest, options?: CallOptions): Promise<Matrix> {
    return this.#run(request, options, async (call) => {
      const message = encode(rpc.solveMatrix.input, request);
      return matrixOf(await call.unary(rpc.solveMatrix, message), message.sources.length);
    });
  }

  /** Gives the cost between every cell and the cheapest origin. */
  async field(request: FieldRequest, options?: CallOptions): Promise<Field> {
    if (asObject(request, "request").headings) throw invalid("headings", "gives several fields; call fieldsByHeading");
    return (await this.#fields(request, options))[0];
  }

  /** Gives a field for each of `headings`, in their order. All cover the same rectangle. */
  async fieldsByHeading(request: FieldsByHeadingRequest, options?: CallOptions): Promise<Field[]> {
    if (!asObject(request, "request").headings) throw invalid("headings", "is required");
    return this.#fields(request, options);
  }

  /** Stores a grid, and returns its id: a hash of all that it holds. The web port takes 20 MiB, and gRPC any size. */
  putGrid(grid: InlineGrid, options?: CallOptions): Promise<string> {
    return this.#run({ grid }, options, (call) => {
      return this.#upload(call, encode(rpc.putGrid.input, { grid }).grid ?? create(GridSchema));
    });
  }

  /** Reads a stored grid back. */
  async getGrid(id: string, options?: CallOptions): Promise<FetchedGrid> {
    return (await this.#fetch({ id }, options)).grid;
  }

  /** Yields every stored grid, in order of id. */
  listGrids(options?: CallOptions): AsyncGenerator<GridListing, void> {
    const pages = (call: Call) => pagesOf((page) => call.unary(rpc.listGrids, encode(rpc.listGrids.input, page)));
    return this.#iterate({}, options, pages, ({ grids }) =>
      grids.map(({ id, width, height }) => ({ id, width, height })),
    );
  }

  /** Removes a stored grid. It is not retried: after "unavailable", the grid may or may not be gone. */
  async deleteGrid(id: string, options?: CallOptions): Promise<void> {
    await this.#ask(rpc.deleteGrid, { id }, options);
  }

  /** Creates or replaces a map, and returns its revision. A grid of over 19 MiB is also left stored, as by `putGrid`. */
  putMap(request: PutMapRequest, options?: CallOptions): Promise<number> {
    return this.#run(request, options, async (call) => {
      const message = encode(rpc.putMap.input, identified(request));
      const { grid } = message;
      if (grid && this.#transport.streamsRequests && bulkOf(grid) > maxInlineBytes) {
        message.grid = create(GridSchema, { id: await this.#upload(call, { ...grid, edits: [] }), edits: grid.edits });
      }
      return Number((await call.unary(rpc.putMap, message)).revision);
    });
  }

  /** Changes some cells of a map, and returns its new revision. */
  async editMap(request: EditMapRequest, options?: CallOptions): Promise<number> {
    return Number((await this.#ask(rpc.editMap, identified(request), options)).revision);
  }

  /** Reads a map back, at `revision` or a later one. */
  async getMap(
    request: { name: string; revision?: number },
    options?: CallOptions,
  ): Promise<{ grid: FetchedGrid; revision: number }> {
    checkKeys(asObject(request, "request"), "", ["name", "revision"]);
    return this.#fetch(request, options);
  }

  /** Yields every map, in order of name. */
  listMaps(options?: CallOptions): AsyncGenerator<MapListing, void> {
    const pages = (call: Call) => pagesOf((page) => call.unary(rpc.listMaps, encode(rpc.listMaps.input, page)));
    return this.#iterate({}, options, pages, ({ maps }) =>
      maps.map(({ name, revision, width, height }) => ({ name, revision: Number(revision), width, height })),
    );
  }

  /** Removes a map, and returns the revision that the removal took. */
  async deleteMap(request: MapWrite, options?: CallOptions): Promise<number> {
    return Number((await this.#ask(rpc.deleteMap, identified(request), options)).revision);
  }

  /** Waits until a server has built whatever index helps a stored grid or a map under these rules. */
  async prepare(request: PrepareRequest, options: PrepareOptions = {}): Promise<Prepared> {
    checkKeys(options, "", ["signal", "timeoutMs", "onProgress"]);
    const { onProgress = () => {}, ...callOptions } = options;
    if (typeof onProgress !== "function") throw mismatch("onProgress", onProgress, "a function");
    return this.#run(request, callOptions, async (call) => {
      let prepared: Prepared | undefined;
      for await (const { done, ready } of call.stream(rpc.watchPrepare, encode(rpc.watchPrepare.input, request))) {
        onProgress(ready ? 1 : done);
        prepared = ready && { index: ready.index, sizeKib: ready.sizeKib };
      }
      return present(prepared);
    });
  }

  /** Gives every limit that the server enforces. */
  async limits(options?: CallOptions): Promise<Limits> {
    return limitsOf(await this.#ask(rpc.getLimits, {}, options));
  }

  /** Ends the connections, and any calls on them. A program that is done exits without this. */
  close(): void {
    this.#closed = true;
    for (const call of this.#running) call.end(closedError());
    this.#transport.close();
  }

  #fields(request: FieldRequest, options?: CallOptions): Promise<Field[]> {
    return this.#run(request, options, (call) => {
      const message = encode(rpc.solveField.input, request);
      return fieldsOf(call.stream(rpc.solveField, message), message.headings.length || 1);
    });
  }

  #fetch(request: object, options?: CallOptions) {
    return this.#run(request, options, (call) => gridOf(call.stream(rpc.getGrid, encode(rpc.getGrid.input, request))));
  }

  async #upload(call: Call, grid: WireGrid): Promise<string> {
    const bands = this.#transport.streamsRequests ? bandsOf(grid) : [grid];
    try {
      return (await call.unary(rpc.putGrid, ...bands.map((band) => create(rpc.putGrid.input, { grid: band })))).id;
    } catch (error) {
      throw placeInWhole(error, bands);
    }
  }

  #ask<Input extends DescMessage, Output extends DescMessage>(
    method: Method<Input, Output>,
    request: object,
    options?: CallOptions,
  ): Promise<MessageShape<Output>> {
    return this.#run(request, options, (call) =>
      call.unary<Input, Output>(method, encode<Input>(method.input, request)),
    );
  }

  async #run<Answer>(request: object, options: CallOptions | undefined, work: (call: Call) => Promise<Answer>) {
    const call = this.#begin(options);
    try {
      return await work(call);
    } catch (error) {
      throw asWritten(error, request);
    } finally {
      this.#end(call);
    }
  }

  async *#iterate<Reply, Item>(
    request: object,
    options: CallOptions | undefined,
    replies: (call: Call) => AsyncIterable<Reply>,
    itemsOf: (reply: Reply) => Item[],
  ): AsyncGenerator<Item, void> {
    const call = this.#begin(options);
    try {
      for await (const reply of replies(call)) {
        for (const item of itemsOf(reply)) {
          call.signal.throwIfAborted();
          yield item;
        }
      }
    } catch (error) {
      throw asWritten(error, request);
    } finally {
      this.#end(call);
    }
  }

  #begin(options: CallOptions = {}): Call {
    if (this.#closed) throw closedError();
    const call = new Call(this.#transport, options);
    this.#running.add(call);
    return call;
  }

  #end(call: Call): void {
    this.#running.delete(call);
    call.end();
  }
}

function closedError(): GridpathError {
  return new GridpathError("cancelled", "the client is closed");
}

function asWritten(error: unknown, request?: { grid?: unknown }): unknown {
  return Array.isArray(request?.grid) ? withBareRows(error) : error;
}

/** Gives a write the id that stops a retry from applying it twice. */
function identified(write: MapWrite): MapWrite {
  // Browsers keep randomUUID from pages on plain HTTP.
  const requestId = asObject(write, "request").requestId || crypto.getRandomValues(new Uint32Array(4)).join("-");
  return { ...write, requestId: requestId as string };
}

async function* pagesOf<Page extends { nextPageToken: string }>(
  fetchPage: (request: { pageToken: string }) => Promise<Page>,
): AsyncIterable<Page> {
  let pageToken = "";
  do {
    const page = await fetchPage({ pageToken });
    yield page;
    pageToken = page.nextPageToken;
  } while (pageToken);
}
