#pragma once

#include "record/flight/log_page.hpp"

namespace tickline::record {

// The stack of one track, with all that a saved file needs to open it again.
class OpenZones {
 public:
  bool is_empty() const { return zones_.empty(); }

  void push(Nanos start_ns, SiteId site, std::string_view label) {
    zones_.push_back({start_ns, site, labels_.size_bytes(), attributes_.size_bytes()});
    labels_.append(label);
  }
  void pop() {
    if (zones_.empty()) return;
    labels_.cut_to(zones_.back().label_at);
    attributes_.cut_to(zones_.back().attributes_at);
    zones_.pop_back();
  }
  // These two are for the innermost zone. One that lives long keeps only its first attributes.
  void set_label(std::string_view label);
  void add_attributes(std::span<const Attribute> attributes);

  // As LogEntry::kOpenZones.
  void write(TrackId track, PageWriter& page) const;

 private:
  struct Zone {
    Nanos start_ns;
    SiteId site;
    std::size_t label_at;
    std::size_t attributes_at;
  };

  std::vector<Zone> zones_;
  PageWriter labels_;
  PageWriter attributes_;
};

}  // namespace tickline::record
