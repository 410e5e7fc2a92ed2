/** Reads OTLP's JSON with the classes that OpenTelemetry generates from its .proto files. */

import { deepStrictEqual, match } from "node:assert";
import { createRequire } from "node:module";

const root = createRequire(import.meta.url)(
  "@opentelemetry/otlp-transformer/build/src/generated/root",
);
const Request = root.opentelemetry.proto.collector.trace.v1.ExportTraceServiceRequest;

const ID_DIGITS = new Map([
  ["traceId", 32],
  ["spanId", 16],
  ["parentSpanId", 16],
]);

export interface Span {
  name: string;
  startTimeUnixNano: string;
  endTimeUnixNano: string;
}

/** OTLP spells ids in hex, where protobuf's JSON has base64. An empty list is as good as none. */
function asProtobufJson(key: string, value: unknown): unknown {
  const digits = ID_DIGITS.get(key);
  if (digits === undefined) return Array.isArray(value) && value.length === 0 ? undefined : value;
  match(String(value), new RegExp(`^(?!0+$)[0-9a-f]{${digits}}$`));
  return Buffer.from(String(value), "hex").toString("base64");
}

/** Throws unless every field is in the schema, and comes back from the wire as it was. */
export function spansBySchema(request: string): Span[] {
  const given = JSON.parse(request, asProtobufJson);
  const wire = Request.encode(Request.fromObject(given)).finish();
  const read = Request.toObject(Request.decode(wire), { longs: String, bytes: String });
  deepStrictEqual(read, given);
  return read.resourceSpans.flatMap((resource: { scopeSpans: { spans: Span[] }[] }) =>
    resource.scopeSpans.flatMap((scope) => scope.spans),
  );
}
