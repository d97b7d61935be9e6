/* What not every compiler or C library has, each with a form in standard C. The fuzzer defines
 * PORTABLE to run those forms. */

#if defined(__BYTE_ORDER__) && __BYTE_ORDER__ != __ORDER_LITTLE_ENDIAN__
#error "The loops read little-endian words. Elsewhere, their twins run."
#endif

/* Counts in ever wider fields. */
static inline int count_ones(uint64_t ones) {
    ones -= (ones >> 1) & 0x5555555555555555;
    ones = (ones & 0x3333333333333333) + ((ones >> 2) & 0x3333333333333333);
    ones = (ones + (ones >> 4)) & 0x0F0F0F0F0F0F0F0F;
    return (int)((ones * 0x0101010101010101) >> 56);
}

#if (defined(__SSE2__) || defined(_M_X64)) && !defined(PORTABLE)

#include <emmintrin.h>

/* A bit for each of 64 bytes, set where it is `byte`. */
static inline uint64_t where_byte(const uint8_t *bytes, uint8_t byte) {
    uint64_t found = 0;
    for (int at = 0; at < 64; at += 16) {
        __m128i some = _mm_loadu_si128((const __m128i *)(bytes + at));
        found |= (uint64_t)_mm_movemask_epi8(_mm_cmpeq_epi8(some, _mm_set1_epi8((char)byte))) << at;
    }
    return found;
}

#else

static inline uint64_t where_byte(const uint8_t *bytes, uint8_t byte) {
    const uint64_t ones = 0x0101010101010101, low = ones * 0x7F;
    uint64_t found = 0, word;
    for (int at = 0; at < 64; at += 8) {
        memcpy(&word, bytes + at, 8);
        word ^= ones * byte;
        uint64_t zeros = ~(((word & low) + low) | word | low) >> 7;
        found |= (zeros * 0x0102040810204080 >> 56) << at; /* the product gathers their bits */
    }
    return found;
}

#endif

#if defined(__GNUC__) && !defined(PORTABLE)

/* The index need not be in range, since a prefetch never faults. */
#define PREFETCH(items, index) \
    __builtin_prefetch((const void *)((uintptr_t)(items) + (uint64_t)(index) * sizeof *(items)))
#define trailing_zeros __builtin_ctzll
#define swap_bytes __builtin_bswap64

#else

#define PREFETCH(items, index) ((void)(index))

/* The word must not be zero. */
static inline int trailing_zeros(uint64_t word) { return count_ones(~word & (word - 1)); }

static inline uint64_t swap_bytes(uint64_t word) {
    uint64_t swapped = 0;
    for (int i = 0; i < 8; i++, word >>= 8) swapped = swapped << 8 | (word & 0xFF);
    return swapped;
}

#endif

#if defined(__linux__) && !defined(PORTABLE)

#include <sys/mman.h>

/* As `calloc`. A large table is read at random, which costs far less in large pages. */
static inline void *zeroed(uint64_t count, size_t size) {
    void *items = calloc((size_t)count, size);
    uintptr_t start = ((uintptr_t)items + 4095) & ~(uintptr_t)4095;
    if (items && count * size >= 4 << 20)
        madvise((void *)start, count * size - 4096, MADV_HUGEPAGE);
    return items;
}

#else

#define zeroed(count, size) calloc((size_t)(count), size)

#endif
