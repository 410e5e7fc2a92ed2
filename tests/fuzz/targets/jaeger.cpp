#include "fuzz/importing.hpp"
#include "fuzz/target.hpp"

namespace tickline::fuzz {

bool parse(std::string_view input) {
  return import_bytes(input);
}

std::vector<std::string> seeds() {
  return {
      R"({"data":[{"traceID":"1f","spans":[
{"traceID":"1f","spanID":"1","operationName":"GET","startTime":100,"duration":90,"processID":"p1",
"tags":[{"key":"span.kind","type":"string","value":"server"},{"key":"error","type":"bool","value":true}],
"logs":[{"timestamp":110,"fields":[{"key":"event","value":"retry"},{"key":"level","value":"warn"}]}]},
{"traceID":"1f","spanID":"2","operationName":"query","startTime":120,"duration":30,"processID":"p2",
"references":[{"refType":"CHILD_OF","traceID":"1f","spanID":"1"},
{"refType":"FOLLOWS_FROM","traceID":"2e","spanID":"9"}]}],
"processes":{"p1":{"serviceName":"shop","tags":[{"key":"hostname","value":"h"}]},
"p2":{"serviceName":"db"}}}],"errors":null})",
      R"({"spans":[{"traceID":"0123456789abcdef0123456789abcdef","spanID":"3","parentSpanID":"4",
"operationName":"a\n","startTime":1.5,"duration":2,"process":{"serviceName":"s"},"tags":[
{"key":"n","type":"int64","value":-7},{"key":"otel.status_code","value":"ERROR"}]},
{"traceID":"0123456789abcdef0123456789abcdef","spanID":"4","operationName":"b","startTime":1,
"duration":9,"process":{"serviceName":"s"}}]})"};
}

}  // namespace tickline::fuzz
