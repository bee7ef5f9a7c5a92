/* For the few loops that a bake's time is spent in. */
#ifndef ISOBAKE_BASE_VECTORS_H
#define ISOBAKE_BASE_VECTORS_H

#include <stdint.h>

/* GCC builds such a function twice and picks one at start, too early for a sanitizer's runtime. */
#if defined(__x86_64__) && defined(__GLIBC__) && !defined(__clang__) && __GNUC__ >= 12 && \
    !defined(__SANITIZE_ADDRESS__) && !defined(__SANITIZE_THREAD__)
#define WITH_AVX2 __attribute__((target_clones("arch=x86-64-v3", "default"), flatten))
#else
#define WITH_AVX2
#endif

#endif
