tickline_add_layer(analysis PUBLIC tickline_store tickline_context PRIVATE PkgConfig::utf8proc)
