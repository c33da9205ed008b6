/* The one place that knows about processors. OG_KERNEL compiles a function once for each vector
 * width and picks one when the program starts. No operations are fused or reordered, so every
 * width gives the same bits. */
#ifndef OG_BASE_KERNEL_H
#define OG_BASE_KERNEL_H

#include <stdint.h> /* defines __GLIBC__, whose loader makes the choice */

#if defined(__x86_64__) && defined(__GLIBC__) && !defined(__clang__) && __GNUC__ >= 12 &&          \
    !defined(__SANITIZE_ADDRESS__)
#define OG_KERNEL                                                                                  \
    __attribute__((target_clones("arch=x86-64-v4", "arch=x86-64-v3", "default"),                   \
                   optimize("O3", "fp-contract=off")))
#elif defined(__x86_64__) && defined(__GLIBC__) && !defined(__clang__) && defined(__GNUC__) &&     \
    !defined(__SANITIZE_ADDRESS__)
#define OG_KERNEL __attribute__((target_clones("avx2", "default"), optimize("O3")))
#else
#define OG_KERNEL
#endif

/* For a kernel's helpers, which must be compiled at its width. */
#if defined(__GNUC__)
#define OG_INLINE static inline __attribute__((always_inline))
#define OG_PREFETCH(address) __builtin_prefetch(address)
#else
#define OG_INLINE static inline
#define OG_PREFETCH(address) ((void)(address))
#endif

/* Four numbers that are added and multiplied together; GCC and Clang lower them on any processor.
 * They are passed by pointer, since how they are passed by value depends on the vector width. */
enum { OG_LANES = 4 };
typedef double og_lanes __attribute__((vector_size(32), aligned(8), may_alias));
/* What comparing lanes gives: all bits set where it holds. */
typedef int64_t og_lane_bits __attribute__((vector_size(32)));
#define OG_LANE_SUM(lanes) (((lanes)[0] + (lanes)[2]) + ((lanes)[1] + (lanes)[3]))

#endif
