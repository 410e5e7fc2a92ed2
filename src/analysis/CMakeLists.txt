tickline_add_layer(analysis PUBLIC tickline_store PRIVATE PkgConfig::utf8proc)
