#include <tickline/tickline.h>

void plugin_call(void (*inside)(void)) {
  TL_ZONE(PLUGIN_NAME);
  inside();
}
