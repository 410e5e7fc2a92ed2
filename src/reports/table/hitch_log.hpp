#pragma once

#include <functional>
#include <optional>
#include <string>

#include "analysis/table/hitch_watch.hpp"
#include "analysis/tree/tree.hpp"
#include "reports/common_options.hpp"
#include "reports/table/tree_output.hpp"
#include "reports/table/window_request.hpp"

namespace tickline::reports {

// The entries of `top --hitches`, as text or as one line of JSON each.
class HitchLog {
 public:
  // Reads the options that choose a set, a range and threads, and --budget, --min and --depth.
  explicit HitchLog(const Arguments& arguments);

  // Starts again, with these frames.
  void restart(std::optional<FrameSetId> set);
  // As HitchWatch::advance(). A set that a growing capture does not have yet is no error.
  void advance(store::Reader& reader, bool is_last,
               const std::function<void(const analysis::LiveHitch&)>& visit);

  std::string entry(store::Reader& reader, const analysis::LiveHitch& hitch,
                    const Style& style) const;
  std::string totals(const Style& style) const;

 private:
  void start(store::Reader& reader);

  WindowRequest window_;
  SelectionRequest selection_;
  MinimumSize minimum_;
  std::size_t max_depth_ = SIZE_MAX;
  std::optional<analysis::HitchWatch> watch_;
  std::string set_title_;
};

}  // namespace tickline::reports
