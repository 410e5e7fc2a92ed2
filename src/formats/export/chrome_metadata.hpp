#pragma once

#include "formats/export/chrome_writer.hpp"

namespace tickline::formats {

// The events that have no time: names, frame sets, plots, groups and what the capture lacks.
void write_chrome_metadata(ChromeWriter& writer, const store::Catalog& catalog,
                           const ChromeLayout& layout);
// For one that comes up later. It may stand anywhere in the file.
void write_chrome_warning(ChromeWriter& writer, const Warning& warning);

}  // namespace tickline::formats
