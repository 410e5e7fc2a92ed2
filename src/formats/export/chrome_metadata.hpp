#pragma once

#include "formats/export/chrome_writer.hpp"

namespace tickline::formats {

// The events that have no time: names, frame sets, plots, groups and what the capture lacks.
void write_chrome_metadata(ChromeWriter& writer, const store::Catalog& catalog,
                           const ChromeLayout& layout);

}  // namespace tickline::formats
