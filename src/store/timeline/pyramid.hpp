#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "store/timeline/query.hpp"
#include "store/timeline/tile.hpp"

namespace tickline::store {

// Walks an owner's tiles from the top, and goes down wherever one is too coarse for the window.
class Pyramid {
 public:
  using Visit = std::function<void(const Tile&)>;

  Pyramid(Reader& reader, BlockKind kind, std::uint32_t owner, const Window& window)
      : reader_(reader), kind_(kind), owner_(owner), window_(window) {}

  void walk(const Visit& visit);
  // The nearest tiles that lie wholly outside the window.
  void visit_neighbours(const Visit& visit);

 private:
  struct TileRef {
    std::int64_t level = 0;
    std::int64_t position = 0;
    Nanos first_ns = 0;
    Nanos last_ns = 0;
    BlockId id = 0;
  };

  // Visits the siblings that start at this position, and returns the position after them.
  std::int64_t visit_run(std::int64_t level, std::int64_t first, const Visit& visit);
  void visit_tile(const TileRef& ref, const Visit& visit);
  // A coarse tile serves too where the window meets only its single items.
  bool is_fine_enough(const Tile& tile) const;
  Tile load(const TileRef& ref);
  Tile marks_of_blob(ByteSpan blob) const;
  void visit_blocks(const Visit& visit);

  Reader& reader_;
  BlockKind kind_;
  std::uint32_t owner_;
  const Window& window_;
  std::vector<BlockId> blocks_;
  std::optional<TileRef> before_;
  std::optional<TileRef> after_;
};

// The most rows that any of the owner's tiles has.
std::uint32_t rows_of_pyramid(Reader& reader, BlockKind kind, std::uint32_t owner);

}  // namespace tickline::store
