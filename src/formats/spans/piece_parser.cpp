#include "formats/spans/piece_parser.hpp"

#include <utility>

#include "formats/jaeger/model.hpp"
#include "formats/otlp/messages.hpp"

namespace tickline::formats::spans {

void PieceParser::parse(const Piece& piece, bool is_repeat) {
  const auto note = [&](Problem problem) {
    if (!is_repeat) outcome_.problems.note(problem, piece.position);
  };
  const bool is_span = piece.kind == Piece::Kind::kSpan;
  const JsonTree::Result parsed =
      piece.json.empty() ? JsonTree::Result{&kNullJson} : tree_.parse(piece.json);
  if (parsed.root == nullptr) note(is_span ? Problem::kBrokenSpan : Problem::kBrokenJson);
  if (parsed.was_repaired) note(Problem::kRepairedText);
  was_cut_ = parsed.was_pruned;

  const JsonNode& json = parsed.root != nullptr ? *parsed.root : kNullJson;
  if (piece.kind == Piece::Kind::kResource) set_resource(json);
  if (piece.kind == Piece::Kind::kScope) set_scope(json);
  if (is_span && parsed.root != nullptr) add_span(json, piece.position);
  if (was_cut_) note(Problem::kHugeAttributes);
}

PieceParser::Outcome PieceParser::take_outcome() {
  return std::exchange(outcome_, {});
}

void PieceParser::set_resource(const JsonNode& json) {
  resource_.attributes.clear();
  otlp::read_resource(json, resource_.attributes);
  finish_resource(resource_);
}

void PieceParser::set_scope(const JsonNode& json) {
  scope_.clear();
  otlp::read_scope(json, scope_);
  was_cut_ |= scope_.was_cut();
  processes_.clear();
  for (const JsonNode& member : json) {
    if (member.member("serviceName", "tags").is_null()) continue;
    Resource& process = processes_[std::string(member.key)];
    jaeger::read_process(member, process.attributes);
    finish_resource(process);
  }
}

void PieceParser::add_span(const JsonNode& json, Position position) {
  if (jaeger::is_span(json)) {
    if (!jaeger::read_span(json, position, draft_)) return;
    feeder_.add(draft_, position, process_of(json), {});
  } else {
    if (!otlp::read_span(json, position, draft_)) return;
    feeder_.add(draft_, position, resource_.ref, scope_.packed());
  }
  was_cut_ |= draft_.attributes.was_cut();
  ++outcome_.span_count;
}

const ResourceRef& PieceParser::process_of(const JsonNode& span) {
  const auto found = processes_.find(span["processID"].text);
  if (found != processes_.end()) return found->second.ref;
  own_process_.attributes.clear();
  jaeger::read_process(span["process"], own_process_.attributes);
  finish_resource(own_process_);
  return own_process_.ref;
}

void PieceParser::finish_resource(Resource& resource) {
  was_cut_ |= resource.attributes.was_cut();
  resource.ref = resources_.add(resource.attributes.packed());
}

}  // namespace tickline::formats::spans
