// Chrome JSON, and the compressions and encodings that every importer's input may have.

#include "formats/compressing.hpp"
#include "fuzz/importing.hpp"
#include "fuzz/target.hpp"

namespace tickline::fuzz {
namespace {

constexpr std::string_view kShortest = R"([{"ph":"X","name":"a","ts":1,"dur":2}])";

std::string in_utf16(std::string_view text) {
  std::string wide = "\xff\xfe";
  for (const char letter : text) wide.append({letter, '\0'});
  return wide;
}

}  // namespace

bool parse(std::string_view input) {
  return import_bytes(input);
}

std::vector<std::string> seeds() {
  return {
      in_utf16(kShortest), test::zstd(kShortest),
      R"({"other":{"a":["]"]},"traceEvents":[
{"ph":"M","pid":1,"tid":2,"name":"thread_name","args":{"name":"main"}},
{"ph":"M","pid":1,"name":"process_sort_index","args":{"sort_index":-1}},
{"ph":"B","pid":1,"tid":2,"name":"a\u00e9","cat":"c","ts":1.5,"args":{"n":1,"o":{"l":[true,"x",2e3]}}},
{"ph":"X","pid":1,"tid":2,"name":"b","ts":2.0005,"dur":1.0005},
{"ph":"X","pid":1,"tid":2,"name":"overlaps","ts":"3","dur":9},
{"ph":"E","pid":1,"tid":2,"ts":4,"args":{"n":2}},{"ph":"B","pid":"p","tid":"t","ts":5},{}]})",
      R"([{"ph":"b","name":"a","cat":"c","id":"0x1","ts":1},{"ph":"n","name":"m","cat":"c","id":"0x1","ts":2},
{"ph":"e","name":"a","cat":"c","id":"0x1","ts":3},{"ph":"S","name":"b","id2":{"local":1},"ts":2},
{"ph":"i","name":"now","s":"g","ts":4},{"ph":"C","name":"n","id":1,"ts":5,"args":{"a":1,"b":"2.5"}}])",
      R"([{"ph":"X","name":"a","tid":1,"ts":1,"dur":3,"bind_id":7,"flow_out":true},
{"ph":"X","name":"b","tid":2,"ts":5,"dur":3,"bind_id":7,"flow_in":true},
{"ph":"s","name":"f","id":1,"tid":1,"ts":2},{"ph":"t","name":"f","id":1,"tid":2,"ts":6},
{"ph":"f","name":"f","id":1,"tid":2,"ts":7,"bp":"e"}])",
      // What an export adds.
      R"([{"ph":"M","pid":1,"name":"tickline_frame_set","args":{"tickline.frame_set":0,"tickline.budget_ns":9}},
{"ph":"M","pid":1,"name":"tickline_plot","args":{"tickline.counter":"n","tickline.kind":"counter","tickline.frame_set":0}},
{"ph":"M","name":"tickline_group","args":{"tickline.name":"g"}},
{"ph":"M","name":"tickline_capture","args":{"tickline.complete":true,"tickline.skipped_events":0}},
{"ph":"b","pid":1,"id":1,"ts":1,"args":{"tickline.frame_set":0,"tickline.frame_index":3}},
{"ph":"e","pid":1,"id":1,"ts":2},{"ph":"C","pid":1,"name":"n","ts":1,"args":{"value":1}}])",
      R"([{"ph":"X","pid":1,"tid":1,"name":"a","ts":1,"dur":5,"args":{"tickline.label":"l","tickline.unfinished":true}},
{"ph":"i","pid":1,"ts":2,"args":{"tickline.gap":"overflow","tickline.duration_ns":5,"tickline.tid":1}},
{"ph":"s","pid":1,"tid":1,"id":1,"ts":2,"args":{"tickline.to_ns":3000,"tickline.to_pid":1,"tickline.to_tid":1}}])"};
}

}  // namespace tickline::fuzz
