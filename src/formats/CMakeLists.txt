find_package(simdjson REQUIRED)
find_package(ZLIB REQUIRED)

tickline_add_layer(formats PUBLIC tickline_store tickline_record
                           PRIVATE simdjson::simdjson ZLIB::ZLIB PkgConfig::zstd)
