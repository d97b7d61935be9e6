/* What not every compiler or C library has, each with a form in standard C. The fuzzer defines
 * PORTABLE to run those forms. */

#if defined(__BYTE_ORDER__) && __BYTE_ORDER__ != __ORDER_LITTLE_ENDIAN__
#error "The loops read little-endian words. Elsewhere, their twins run."
#endif

#if defined(__GNUC__) && !defined(PORTABLE)

/* The index need not be in range, since a prefetch never faults. */
#define PREFETCH(items, index) \
    __builtin_prefetch((const void *)((uintptr_t)(items) + (uint64_t)(index) * sizeof *(items)))
#define trailing_zeros __builtin_ctzll
#define swap_bytes __builtin_bswap64

#else

#define PREFETCH(items, index) ((void)0)

/* The word must not be zero. Counts the ones in a mask of those zeros, in ever wider fields. */
static inline int trailing_zeros(uint64_t word) {
    uint64_t ones = ~word & (word - 1);
    ones -= (ones >> 1) & 0x5555555555555555;
    ones = (ones & 0x3333333333333333) + ((ones >> 2) & 0x3333333333333333);
    ones = (ones + (ones >> 4)) & 0x0F0F0F0F0F0F0F0F;
    return (int)((ones * 0x0101010101010101) >> 56);
}

static inline uint64_t swap_bytes(uint64_t word) {
    uint64_t swapped = 0;
    for (int i = 0; i < 8; i++, word >>= 8) swapped = swapped << 8 | (word & 0xFF);
    return swapped;
}

#endif

#if !defined(_WIN32) && !defined(PORTABLE)

#define find_bytes memmem

#else

/* Where the literal, which must not be empty, first stands in the bytes, or NULL. */
static inline const uint8_t *find_bytes(const uint8_t *bytes, size_t size, const uint8_t *literal,
                                        size_t length) {
    for (size_t at = 0; at + length <= size; at++) {
        const uint8_t *first = memchr(bytes + at, literal[0], size - length - at + 1);
        if (!first || !memcmp(first, literal, length)) return first;
        at = (size_t)(first - bytes);
    }
    return NULL;
}

#endif
