/* What a join looks its keys up in: an index that is filled once, and a set of bits.
 *
 * An index numbers words from 0, in the order that they are first seen. A slot holds one more than
 * a number, so that zeroed memory is an empty index. */

/* Words from `low`, each of which has a slot of its own: words -> the slots, and the number of each
 * word. Returns how many are distinct. */
static int64_t fill_range(const Array *arrays, int64_t low) {
    const uint64_t *words = arrays[0].data;
    int32_t *slots = arrays[1].data, *ids = arrays[2].data, found = 0;
    int64_t count = arrays[0].length, size = arrays[1].length;
    REQUIRE(count < INT32_MAX && arrays[2].length >= count);
    if (size) memset(slots, 0, (size_t)size * sizeof *slots);
    for (int64_t i = 0; i < count; i++) {
        uint64_t at = words[i] - (uint64_t)low;
        REQUIRE(WITHIN(at, size));
        if (i + AHEAD < count) PREFETCH(slots, words[i + AHEAD] - (uint64_t)low);
        if (!slots[at]) slots[at] = ++found;
        ids[i] = slots[at] - 1;
    }
    return found;
}

/* the slots of `fill_range`, words -> the number of each, or -1 */
static int64_t find_in_range(const Array *arrays, int64_t low) {
    const int32_t *slots = arrays[0].data;
    const uint64_t *words = arrays[1].data;
    int64_t size = arrays[0].length, count = arrays[1].length, *ids = arrays[2].data;
    REQUIRE(arrays[2].length >= count);
    for (int64_t i = 0; i < count; i++) {
        uint64_t at = words[i] - (uint64_t)low;
        if (size > CACHED_WORDS && i + AHEAD < count)
            PREFETCH(slots, words[i + AHEAD] - (uint64_t)low);
        ids[i] = WITHIN(at, size) ? (int64_t)slots[at] - 1 : -1;
    }
    return 0;
}

/* Any words. `size` is a power of two, and `distinct` has the word of each of `count` numbers. */
typedef struct { int32_t *slots; uint64_t size; uint64_t *distinct; int64_t count; } Hashed;

static inline uint64_t first_slot(Hashed index, uint64_t word) {
    uint64_t mixed = (word ^ word >> 29) * 0x9E3779B97F4A7C15;
    return (mixed >> 1) >> (63 - trailing_zeros(index.size));
}

/* The slot that has the number of word `i`, or else the empty one where that belongs.
 * A look-up reads a slot and then a distinct word, so both are asked for ahead, in turn. */
static inline int32_t *slot_for(Hashed index, const uint64_t *words, int64_t i, int64_t count) {
    if (index.size > CACHED_WORDS && i + 2 * AHEAD < count) {
        PREFETCH(index.slots, first_slot(index, words[i + 2 * AHEAD]));
        PREFETCH(index.distinct, (int64_t)index.slots[first_slot(index, words[i + AHEAD])] - 1);
    }
    for (uint64_t at = first_slot(index, words[i]);; at = (at + 1) & (index.size - 1)) {
        int64_t number = (int64_t)index.slots[at] - 1;
        if (!WITHIN(number, index.count) || index.distinct[number] == words[i])
            return &index.slots[at];
    }
}

static inline int has_room_for(Array slots, int64_t words) {
    return words < INT32_MAX && words < slots.length && !(slots.length & (slots.length - 1));
}

/* words -> the slots, the distinct words, and the number of each word. Returns how many. */
static int64_t fill_hashed(const Array *arrays, int64_t unused) {
    const uint64_t *words = arrays[0].data;
    int32_t *ids = arrays[3].data;
    int64_t count = arrays[0].length;
    REQUIRE(has_room_for(arrays[1], count));
    REQUIRE(arrays[2].length >= count && arrays[3].length >= count);
    Hashed index = {arrays[1].data, (uint64_t)arrays[1].length, arrays[2].data, 0};
    memset(index.slots, 0, index.size * sizeof *index.slots);
    for (int64_t i = 0; i < count; i++) {
        int32_t *slot = slot_for(index, words, i, count);
        if (!*slot) {
            index.distinct[index.count++] = words[i];
            *slot = (int32_t)index.count;
        }
        ids[i] = *slot - 1;
    }
    return index.count;
}

/* the slots and the distinct words of `fill_hashed`, words -> the number of each, or -1 */
static int64_t find_hashed(const Array *arrays, int64_t unused) {
    const uint64_t *words = arrays[2].data;
    int64_t count = arrays[2].length, *ids = arrays[3].data;
    REQUIRE(has_room_for(arrays[0], arrays[1].length) && arrays[3].length >= count);
    Hashed index = {arrays[0].data, (uint64_t)arrays[0].length, arrays[1].data, arrays[1].length};
    for (int64_t i = 0; i < count; i++) ids[i] = (int64_t)*slot_for(index, words, i, count) - 1;
    return 0;
}

/* words -> sets the bit of each, where the first bit is that of `low` */
static int64_t set_bits(const Array *arrays, int64_t low) {
    const uint64_t *words = arrays[0].data;
    uint8_t *bits = arrays[1].data;
    for (int64_t i = 0; i < arrays[0].length; i++) {
        uint64_t at = words[i] - (uint64_t)low;
        REQUIRE(WITHIN(at / 8, arrays[1].length));
        bits[at / 8] |= (uint8_t)(1 << at % 8);
    }
    return 0;
}

/* such bits, words -> whether the bit of each is set */
static int64_t get_bits(const Array *arrays, int64_t low) {
    const uint8_t *bits = arrays[0].data;
    const uint64_t *words = arrays[1].data;
    uint8_t *found = arrays[2].data;
    int64_t size = arrays[0].length, count = arrays[1].length;
    REQUIRE(arrays[2].length >= count);
    for (int64_t i = 0; i < count; i++) {
        uint64_t at = words[i] - (uint64_t)low;
        found[i] = WITHIN(at / 8, size) ? bits[at / 8] >> at % 8 & 1 : 0;
    }
    return 0;
}
