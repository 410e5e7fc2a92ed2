tickline_add_layer(model PUBLIC fmt::fmt Threads::Threads)
tickline_make_loadable(tickline_model)
