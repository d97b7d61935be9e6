/* What the loops share. Each checks every index and offset, so no input takes it out of bounds. */

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include "portable.h"

typedef struct { void *data; int64_t length; } Array;

enum { OUT_OF_RANGE = -1, NO_MEMORY = -2 };

/* How many items ahead a loop asks for the memory that it will need. */
enum { AHEAD = 24 };

/* So few words stay in the cache, where asking ahead only costs time. */
enum { CACHED_WORDS = 1 << 15 };

#define REQUIRE(condition) do { if (!(condition)) return OUT_OF_RANGE; } while (0)
#define WITHIN(index, length) ((uint64_t)(index) < (uint64_t)(length))

/* Arrow's validity bitmap. An empty array stands for one that has every bit set. */
typedef const uint8_t *Bits;

static inline Bits bits_of(Array array) { return array.length ? array.data : NULL; }
static inline int has_bits(Array bits, int64_t n) { return !bits.length || 8 * bits.length >= n; }
static inline int is_set(Bits bits, int64_t i) { return !bits || (bits[i >> 3] >> (i & 7) & 1); }

/* An Arrow column of text: item i is data[offsets[i]] up to data[offsets[i + 1]]. */
typedef struct { const int32_t *offsets; const uint8_t *data; int64_t count, size; } Texts;

static inline Texts texts_of(Array offsets, Array data) {
    return (Texts){offsets.data, data.data, offsets.length ? offsets.length - 1 : 0, data.length};
}

/* The length of an item, or OUT_OF_RANGE if its offsets point outside the data. */
static inline int64_t text_length(Texts texts, int64_t i) {
    int64_t start = texts.offsets[i], stop = texts.offsets[i + 1];
    return 0 <= start && start <= stop && stop <= texts.size ? stop - start : OUT_OF_RANGE;
}

/* Up to eight bytes as a word, padded with zeros. It reads nothing at or after `end`. */
static inline uint64_t load(const uint8_t *bytes, int64_t count, const uint8_t *end) {
    uint64_t word = 0;
    if (count <= 0) return 0;
    if (end - bytes >= 8) memcpy(&word, bytes, 8);
    else memcpy(&word, bytes, (size_t)count);
    return count >= 8 ? word : word & ((UINT64_C(1) << 8 * count) - 1);
}
