find_package(simdjson REQUIRED)
find_package(ZLIB REQUIRED)

tickline_add_layer(formats PUBLIC tickline_model
                           PRIVATE simdjson::simdjson ZLIB::ZLIB PkgConfig::zstd)
