// Turns the caller's plain objects into messages, by the API's own descriptors.

import {
  create,
  type DescEnum,
  type DescField,
  type DescMessage,
  type MessageInitShape,
  type MessageShape,
  ScalarType,
} from "@bufbuild/protobuf";
import { asObject, asPair, checkKeys, isInt32, mismatch, unknownKey, within } from "../checks.js";
import { invalid } from "../errors.js";
import { CellSchema, GridSchema, OffsetSchema } from "../gen/gridpath/v1/grid_pb.js";
import { MoveSchema, MoveSetSchema, RulesSchema } from "../gen/gridpath/v1/rules_pb.js";
import { packBytes, packDoubles } from "./packed.js";
import { enumWord, flattenedParts } from "./spelling.js";

type Fields = Record<string, unknown>;

/** The message shares no memory with the request, which the caller is then free to change. */
export function encode<Schema extends DescMessage>(schema: Schema, request: unknown): MessageShape<Schema> {
  return create(schema, fieldsOf(schema, asObject(request, "request"), "") as MessageInitShape<Schema>);
}

/** Where the value of one of the caller's keys goes. */
interface Slot {
  field: DescField;
  part?: string;
}

const slotsBySchema = new Map<DescMessage, Map<string, Slot>>();

function slotsOf(schema: DescMessage): Map<string, Slot> {
  let slots = slotsBySchema.get(schema);
  if (!slots) {
    const all = schema.fields.flatMap((field): Slot[] =>
      field.message && flattenedParts.includes(field.name)
        ? field.message.fields.map((inner) => ({ field: inner, part: field.name }))
        : [{ field }],
    );
    slots = new Map(all.map((slot) => [slot.field.localName, slot]));
    slots.delete("moveSet"); // `moves` stands for both.
    slotsBySchema.set(schema, slots);
  }
  return slots;
}

function fieldsOf(schema: DescMessage, written: Fields, path: string): Fields {
  const slots = slotsOf(schema);
  const fields: Fields = {};
  for (const key in written) {
    const slot = slots.get(key);
    if (!slot) throw unknownKey(path, key, [...slots.keys()]);
    const value = written[key];
    if (value === undefined) continue;
    if (slot.part) fields[slot.part] ??= {};
    const target = slot.part ? (fields[slot.part] as Fields) : fields;
    if (slot.field === RulesSchema.field.moves && !Array.isArray(value)) {
      target.moveSet = enumOf(MoveSetSchema, value, key);
    } else {
      target[key] = fieldOf(slot.field, value, within(path, key));
    }
  }
  return fields;
}

/** Lists that the server, if they were empty, would take to be left out, and so answer another question. */
const neverEmpty = ["moves", "exits", "headings", "cells", "weights"];

function fieldOf(field: DescField, value: unknown, path: string): unknown {
  if (neverEmpty.includes(field.name) && (value as ArrayLike<unknown> | null)?.length === 0) {
    throw invalid(path, "is empty, but needs at least one entry");
  }
  switch (field.fieldKind) {
    case "list":
      if (!Array.isArray(value)) throw mismatch(path, value, "an array");
      return Array.from(value, (item, index) => itemOf(field, item, `${path}[${index}]`));
    case "map":
      return Object.fromEntries(
        Object.entries(asObject(value, path)).map(([key, item]) => [
          key,
          itemOf(field, item, `${path}[${JSON.stringify(key)}]`),
        ]),
      );
    default:
      return itemOf(field, value, path);
  }
}

function itemOf(field: DescField, value: unknown, path: string): unknown {
  if (field.message) return messageOf(field.message, value, path);
  if (field.enum) return enumOf(field.enum, value, path);
  switch (field.scalar) {
    case ScalarType.BYTES:
      return field.name === "cells" ? packBytes(value, path) : packDoubles(value, path);
    case ScalarType.INT32:
      if (!isInt32(value)) throw mismatch(path, value, "a whole number of 32 bits");
      return value;
    case ScalarType.UINT64:
      if (!Number.isSafeInteger(value) || (value as number) < 0) throw mismatch(path, value, "a whole number from 0");
      return BigInt(value as number);
    case ScalarType.BOOL:
      if (typeof value !== "boolean") throw mismatch(path, value, "true or false");
      return value;
    case ScalarType.STRING:
      if (typeof value !== "string") throw mismatch(path, value, "a string");
      return value;
    default:
      if (typeof value !== "number") throw mismatch(path, value, "a number");
      return value;
  }
}

function messageOf(schema: DescMessage, value: unknown, path: string): Fields {
  if (schema === CellSchema) {
    const [row, col] = asPair(value, path, "[row, col]");
    return { row, col };
  }
  if (schema === OffsetSchema) {
    const [dRow, dCol] = asPair(value, path, "[dRow, dCol]");
    return { dRow, dCol };
  }
  if (schema === MoveSchema) {
    if (Array.isArray(value)) return messageOf(OffsetSchema, value, path);
    checkKeys(value, path, ["offset", "cost", "clear"]);
    const { offset, ...rest } = value as Fields;
    return { ...messageOf(OffsetSchema, offset, `${path}.offset`), ...fieldsOf(schema, rest, path) };
  }
  if (schema === GridSchema && Array.isArray(value)) {
    if (typeof value[0] === "object") {
      throw invalid(path, "is not a list of strings; give numbers row after row, as { width, height, cells }");
    }
    return { rows: fieldOf(GridSchema.field.rows, value, path) };
  }
  return fieldsOf(schema, asObject(value, path), path);
}

function enumOf(schema: DescEnum, word: unknown, path: string): number {
  const named = schema.values.filter(({ number }) => number !== 0);
  const chosen = named.find((value) => enumWord(value) === word);
  if (!chosen) throw mismatch(path, word, `one of ${named.map((value) => `"${enumWord(value)}"`).join(", ")}`);
  return chosen.number;
}
