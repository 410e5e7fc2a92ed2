#pragma once

#include <string>
#include <vector>

#include "formats/chrome/directory.hpp"
#include "formats/chrome/flows.hpp"
#include "formats/chrome/lanes.hpp"
#include "formats/chrome/zone_builder.hpp"

namespace tickline::formats::chrome {

// Delivers the events of the timeline to a sink.
class Replay {
 public:
  // What never ends is last seen at `last_time_ns`.
  Replay(Sink& sink, Problems& problems, Nanos last_time_ns);

  void add(const Event& event);
  void finish();
  // Whether the sink got a zone, a span, a message or a sample.
  bool has_delivered() const { return has_delivered_; }

 private:
  // These return false if the directory has no room for the event.
  bool deliver(const Event& event);
  bool deliver_noted(Event event);
  bool add_zone(const Event& event);
  bool add_span(const Event& event, SiteId site, std::string_view track_name);
  bool add_message(const Event& event);
  bool add_counter(const Event& event);
  bool add_flow(const Event& event);
  bool add_gap(const Event& event);

  // Past the limit on names, this is `other_names_`.
  SiteId site_of(const Event& event);

  Sink& sink_;
  Problems& problems_;
  Nanos last_time_ns_;
  Directory directory_;
  ZoneBuilder zones_;
  Lanes lanes_;
  Flows flows_;
  std::vector<Attribute> args_;  // Of the event at hand.
  Notes notes_;                  // Likewise.
  std::optional<SiteId> other_names_;
  std::string plot_name_;
  bool has_delivered_ = false;
};

}  // namespace tickline::formats::chrome
