#pragma once

#include "model/sink.hpp"
#include "record/kernel/kernel_events.hpp"
#include "record/symbols/address_space.hpp"

namespace tickline::record {

// Unwinds and names a sample. A stack that could not be followed to its end has the outermost
// function "(unknown callers)".
StackId add_sample_stack(Sink& sink, const AddressSpace& code, const SampleEvent& sample);

}  // namespace tickline::record
