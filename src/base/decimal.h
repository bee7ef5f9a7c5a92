/* Numbers as text, for what every edit and hit writes: printf() is slow. */
#ifndef ISOBAKE_BASE_DECIMAL_H
#define ISOBAKE_BASE_DECIMAL_H

#include <stdint.h>
#include <string.h>

enum { MAX_DECIMAL = 20 }; /* characters, with the sign */

/* Writes `before` and the number. Like stpcpy(), it returns the place of the NUL that ends them. */
static inline char *put_decimal(char *out, const char *before, int64_t number)
{
    out = stpcpy(out, before);
    if (number < 0)
        *out++ = '-';
    uint64_t rest = number < 0 ? -(uint64_t)number : (uint64_t)number;
    char *end = out + 1;
    for (uint64_t more = rest / 10; more > 0; more /= 10)
        end++;
    *end = '\0';
    for (char *at = end; at > out; rest /= 10)
        *--at = (char)('0' + rest % 10);
    return end;
}

#endif
