find_package(ZLIB REQUIRED)

tickline_add_tests(formats LINK tickline_formats ZLIB::ZLIB PkgConfig::zstd)
