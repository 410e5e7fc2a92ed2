#pragma once

#include <cstdint>
#include <map>
#include <string>

#include "formats/json/tree.hpp"
#include "formats/spans/piece.hpp"
#include "formats/spans/records.hpp"

namespace tickline::formats::spans {

// Turns pieces into records, on one thread. Each span tells its format by its keys.
class PieceParser {
 public:
  // Of the pieces so far.
  struct Outcome {
    std::int64_t span_count = 0;
    Problems problems;
  };

  explicit PieceParser(Sorts& sorts) : resources_(sorts.resources), feeder_(sorts) {}

  // The text needs JsonTree's padding. `is_repeat` is for a head that another batch had before.
  void parse(const Piece& piece, bool is_repeat);
  Outcome take_outcome();
  void finish() { feeder_.finish(); }

 private:
  // A resource, with the bytes that its reference may need.
  struct Resource {
    AttributeList attributes;
    ResourceRef ref;
  };

  void set_resource(const JsonNode& json);
  void set_scope(const JsonNode& json);
  void add_span(const JsonNode& json, Position position);
  const ResourceRef& process_of(const JsonNode& span);
  void finish_resource(Resource& resource);

  ResourceTable& resources_;
  RecordFeeder feeder_;
  Outcome outcome_;
  JsonTree tree_;
  Draft draft_{outcome_.problems};

  Resource resource_;
  AttributeList scope_;
  std::map<std::string, Resource, std::less<>> processes_;
  Resource own_process_;
  bool was_cut_ = false;  // An attribute list of the piece at hand.
};

}  // namespace tickline::formats::spans
