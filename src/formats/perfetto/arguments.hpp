#pragma once

#include <string>
#include <string_view>

#include "formats/perfetto/track_event.hpp"

namespace tickline::formats::perfetto {

// Flattens the arguments of one event into its `args`. The calls that read throw Malformed.
class ArgumentReader {
 public:
  ArgumentReader(TrackEvent& event, const Sequence& sequence, const Spot& spot)
      : event_(event), sequence_(sequence), spot_(spot) {}

  void read_annotation(std::string_view message);
  void read_location(const std::string& key, std::string_view message);
  // A LogMessage or a TaskExecution.
  void read_log(const std::string& location_key, std::string_view message);
  void add_text(const std::string& key, std::string_view bytes);
  void add_unsigned(const std::string& key, std::uint64_t value);
  // Empty if the id is 0, which means none, or if it is not defined, which the event then notes.
  std::string_view look_up(Table table, std::uint64_t id);

  // Whether a limit was passed.
  bool has_left_out() const { return has_left_out_; }

 private:
  std::string name_in(std::string_view annotation);
  std::string key_of(std::string_view name) const;
  bool fits(const std::string& key, int depth);
  void read_value(std::string_view message, const std::string& key, int depth);
  void read_nested(std::string_view message, const std::string& key, int depth);
  void add_interned(const std::string& key, Table table, std::uint64_t id);
  void add_real(const std::string& key, double value);
  template <typename Value>
  void add(const std::string& key, Value value);

  TrackEvent& event_;
  const Sequence& sequence_;
  const Spot& spot_;
  std::size_t args_count_ = 0;
  bool has_left_out_ = false;
};

}  // namespace tickline::formats::perfetto
