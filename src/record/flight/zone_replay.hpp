#pragma once

#include "record/flight/log_page.hpp"
#include "record/rotation/part_catalog.hpp"

namespace tickline::record {

// A stretch on the clock of one process. Both ends are included.
struct Window {
  Nanos from_ns;
  Nanos to_ns;
  Nanos open_until_ns;  // Where that ends which never did.

  bool covers(Nanos first_ns, Nanos last_ns) const {
    return from_ns <= first_ns && last_ns <= to_ns;
  }
};

// Passes on the zones of one track that touch a window. Its calls read the entries of their names,
// from after the track's id.
class ZoneReplay {
 public:
  ZoneReplay(PartCatalog& catalog, TrackId track, Window window)
      : catalog_(catalog), track_(track), window_(window) {}

  void read_open_zones(PageReader& page);
  // `steps` is working space.
  void read_zones(PageReader& page, std::vector<ZoneEvent>& steps);
  void add_attributes(std::span<const Attribute> attributes);
  void set_label(std::string_view label);
  void close(Nanos time_ns);
  void finish() { cut_at(window_.open_until_ns); }

 private:
  enum class Phase : std::uint8_t { kUnseen, kBefore, kInside, kAfter };

  struct EarlyZone {
    Nanos start_ns;
    SiteId site;
    std::string_view label;
    std::vector<Attribute> attributes;
  };

  void enter();
  void cut_at(Nanos time_ns);
  ZoneEvent begin(Nanos time_ns, SiteId site, std::string_view label);
  void send(std::span<const ZoneEvent> steps);

  PartCatalog& catalog_;
  TrackId track_;
  Window window_;
  Phase phase_ = Phase::kUnseen;
  std::vector<EarlyZone> early_;  // The stack, until the window is entered.
  std::size_t depth_ = 0;
  std::size_t clipped_depth_ = 0;  // So many of the open zones began before the window.
  Nanos last_ns_ = -kMaxTime;
};

}  // namespace tickline::record
