#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "formats/spans/problems.hpp"
#include "model/file.hpp"

namespace tickline::formats::spans {

// A JSON object of bounded size from a file of any size. A span belongs to the latest pieces of the
// other kinds, which are empty where the file has none.
struct Piece {
  enum class Kind : std::uint8_t {
    kResource,
    kScope,  // OTLP's scope, or the processes of a Jaeger trace.
    kSpan,
  };

  Kind kind = Kind::kSpan;
  Position position = 0;
  std::string_view json;
};

// The text is valid during the call.
using PieceVisitor = std::function<void(const Piece&)>;

void append_piece(std::string& block, const Piece& piece);
void visit_pieces(std::string_view block, const PieceVisitor& visit);

// Keeps any number of pieces in order, on disk if they are many.
class PieceQueue {
 public:
  void add(const Piece& piece);
  // Leaves it empty.
  void drain(const PieceVisitor& visit);

 private:
  std::string block_;
  std::unique_ptr<ScratchFile> file_;
  std::vector<std::uint64_t> block_ends_;  // In the file.
};

}  // namespace tickline::formats::spans
