#include "tally.h"

// One group a strip folds that strip's `each` partial tallies into its tally, so that only tallies cross the bus.
GROUP_KERNEL void reduce(global const Tally *partials, uint each, global Tally *tallies) {
  local Tally scratch[GROUP];
  uint strip = get_group_id(0);
  Tally sum = {0, 0};
  for (uint i = THREAD; i < each; i += GROUP) sum = add_tallies(sum, partials[strip * each + i]);
  sum = reduce_group(sum, scratch);
  if (THREAD == 0) tallies[strip] = sum;
}
