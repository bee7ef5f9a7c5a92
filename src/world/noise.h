/* Seeded noise for generated art and zones. Integers only, so the same on every machine. */
#ifndef ISOBAKE_WORLD_NOISE_H
#define ISOBAKE_WORLD_NOISE_H

#include <stdint.h>

/* Unrelated from one point to the next. */
uint32_t noise_at(uint32_t seed, int x, int y);

/* From 0 to 255, in soft patches `size` across that repeat after `period` of them. `x` and `y` are
 * not negative. */
int noise_smooth(uint32_t seed, int x, int y, int size, int period);

#endif
