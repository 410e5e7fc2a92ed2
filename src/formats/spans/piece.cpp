#include "formats/spans/piece.hpp"

#include <span>
#include <utility>

#include "formats/sort/packing.hpp"

namespace tickline::formats::spans {
namespace {

constexpr std::size_t kBlockBytes = 4U << 20;

}  // namespace

void append_piece(std::string& block, const Piece& piece) {
  Packer out(block, sizeof piece.kind + sizeof piece.position + sizeof(std::uint32_t));
  out.put(piece.kind);
  out.put(piece.position);
  out.put(static_cast<std::uint32_t>(piece.json.size()));
  block += piece.json;
}

void visit_pieces(std::string_view block, const PieceVisitor& visit) {
  for (Unpacker in(block); !in.rest().empty();) {
    visit({in.take<Piece::Kind>(), in.take<Position>(), in.take_text<std::uint32_t>()});
  }
}

void PieceQueue::add(const Piece& piece) {
  append_piece(block_, piece);
  if (block_.size() < kBlockBytes) return;
  if (!file_) file_ = std::make_unique<ScratchFile>();
  const std::uint64_t offset = block_ends_.empty() ? 0 : block_ends_.back();
  file_->write(offset, std::as_bytes(std::span(block_)));
  block_ends_.push_back(offset + block_.size());
  block_.clear();
}

void PieceQueue::drain(const PieceVisitor& visit) {
  std::string stored;
  std::uint64_t offset = 0;
  for (const std::uint64_t end : block_ends_) {
    stored.resize(end - offset);
    file_->read(std::exchange(offset, end), std::as_writable_bytes(std::span(stored)));
    visit_pieces(stored, visit);
  }
  block_ends_.clear();
  file_.reset();
  visit_pieces(block_, visit);
  block_.clear();
}

}  // namespace tickline::formats::spans
