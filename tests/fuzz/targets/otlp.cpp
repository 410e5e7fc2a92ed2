#include "fuzz/importing.hpp"
#include "fuzz/target.hpp"

namespace tickline::fuzz {

bool parse(std::string_view input) {
  return import_bytes(input);
}

std::vector<std::string> seeds() {
  return {R"({"resourceSpans":[{"resource":{"attributes":[
{"key":"service.name","value":{"stringValue":"shop"}},{"key":"process.pid","value":{"intValue":"7"}}]},
"scopeSpans":[{"scope":{"name":"lib","version":"1"},"spans":[
{"traceId":"0123456789abcdef0123456789abcdef","spanId":"0000000000000001","name":"GET","kind":2,
"startTimeUnixNano":"1000","endTimeUnixNano":"9000","status":{"code":2,"message":"bad \u00e9"},
"events":[{"timeUnixNano":2000,"name":"exception"}],"droppedEventsCount":1},
{"traceId":"0123456789abcdef0123456789abcdef","spanId":"0000000000000002","name":"query",
"parentSpanId":"0000000000000001","kind":"SPAN_KIND_CLIENT","startTimeUnixNano":2e3,
"endTimeUnixNano":3000,"links":[{"traceId":"0123456789abcdef0123456789abcdef",
"spanId":"0000000000000001"}]}]}]}]})",
          R"({"resource_spans":[{"scope_spans":[{"spans":[{"trace_id":"ASNFZ4mrze8BI0VniavN7w==",
"span_id":"AAAAAAAAAAE=","name":"a","start_time_unix_nano":1,"end_time_unix_nano":2,"attributes":[
{"key":"db.system","value":{"double_value":1.5}},{"key":"b","value":{"bytes_value":"AA=="}},
{"key":"c","value":{"array_value":{"values":[{"bool_value":true},{"kvlist_value":{"values":[
{"key":"d","value":{"int_value":-1}}]}}]}}}]}]}],"resource":{}}]}
{"batches":[{"instrumentationLibrarySpans":[{"spans":[{"traceId":"0123456789abcdef0123456789abcdef",
"spanId":"0000000000000003","name":"b","startTimeUnixNano":1,"endTimeUnixNano":5,"attributes":[
{"key":"tickline.kind","value":{"stringValue":"wait"}},
{"key":"tickline.cause","value":{"stringValue":"0000000000000001"}}]}]}]}]})"};
}

}  // namespace tickline::fuzz
