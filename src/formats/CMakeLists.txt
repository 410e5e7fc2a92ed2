find_package(simdjson REQUIRED)
find_package(ZLIB REQUIRED)
pkg_check_modules(xxhash REQUIRED IMPORTED_TARGET libxxhash>=0.8)
find_path(PROTOZERO_INCLUDE_DIR protozero/pbf_reader.hpp REQUIRED)

tickline_add_layer(formats PUBLIC tickline_store tickline_record
                           PRIVATE simdjson::simdjson ZLIB::ZLIB PkgConfig::xxhash PkgConfig::zstd)
target_include_directories(tickline_formats SYSTEM PRIVATE "${PROTOZERO_INCLUDE_DIR}")
