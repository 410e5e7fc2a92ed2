tickline_add_layer(model PUBLIC fmt::fmt Threads::Threads)
