#pragma once

#include <functional>
#include <optional>

#include "model/steps.hpp"
#include "store/reader.hpp"

namespace tickline::store {

// The most by which capture times of the two clocks may be off against each other: the sum of the
// errors on the way from one to the other along anchors. None if no probes connect them.
std::optional<Nanos> error_between(const Catalog& catalog, ClockId a, ClockId b);

void for_each_probe(Reader& reader, const std::function<void(const ClockProbe&)>& visit);

}  // namespace tickline::store
