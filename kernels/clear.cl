#include "group.h"

GROUP_KERNEL void clear(global uint *buffer, uint words) {
  if (get_global_id(0) < words) buffer[get_global_id(0)] = 0;
}
