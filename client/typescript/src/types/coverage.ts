// Fails to compile, naming the field, when the API gains one that the package's types lack.

import type * as grid from "../gen/gridpath/v1/grid_pb.js";
import type * as query from "../gen/gridpath/v1/query_pb.js";
import type * as rules from "../gen/gridpath/v1/rules_pb.js";
import type * as service from "../gen/gridpath/v1/service_pb.js";
import type * as trace from "../gen/gridpath/v1/trace_pb.js";
import type * as api from "../index.js";

/** Fields that the package flattens, or spells as tuples. */
type Reshaped = `$${string}` | "rules" | "query" | "options" | "moveSet" | "row" | "col" | "dRow" | "dCol";
type Missing<Message, Own> = Exclude<keyof Message, keyof Own | Reshaped>;
type None<Names extends never> = Names;

export type Covered = None<
  | Missing<grid.Grid, api.TextGrid & api.ArrayGrid & api.StoredGrid & api.NamedMap>
  | Missing<grid.Edit, api.Edit>
  | Missing<grid.Link, api.Link>
  | Missing<grid.Frame, api.Frame>
  | Missing<rules.Rules, api.Rules>
  | Missing<rules.Move, api.Move>
  | Missing<rules.Terrain, api.Terrain>
  | Missing<rules.Turns, api.Turns>
  | Missing<rules.Climb, api.Climb>
  | Missing<query.Query, api.Query>
  | Missing<query.Options, api.SearchOptions>
  | Missing<query.Result, api.Result>
  | Missing<trace.Expansion, api.Expansion>
  | Missing<trace.Discovery, api.Discovery>
  | Missing<service.TraceRequest, api.TraceRequest>
  | Missing<service.SolveBatchRequest, api.BatchRequest>
  | Missing<service.SolveMatrixRequest, api.MatrixRequest>
  | Missing<service.SolveFieldRequest, api.FieldsByHeadingRequest>
>;
