#include "world/noise.h"

static uint32_t scramble(uint32_t value)
{
    value = (value ^ value >> 16) * UINT32_C(0x9e3779b1);
    value = (value ^ value >> 15) * UINT32_C(0x85ebca77);
    return value ^ value >> 16;
}

uint32_t noise_at(uint32_t seed, int x, int y)
{
    return scramble(scramble(scramble(seed + 1) + (uint32_t)x) + (uint32_t)y);
}

int noise_smooth(uint32_t seed, int x, int y, int size, int period)
{
    int sum = 0;
    for (int corner = 0; corner < 4; corner++) {
        int right = corner % 2;
        int down = corner / 2;
        int weight = (right ? x % size : size - x % size) * (down ? y % size : size - y % size);
        uint32_t value = noise_at(seed, (x / size + right) % period, (y / size + down) % period);
        sum += weight * (int)(value % 256);
    }
    return sum / (size * size);
}
