/* Hash tables that number 64-bit words from 0, in the order that they are first seen. */

/* `number` is one more than the word's, so that zeroed memory is an empty table. */
typedef struct { uint64_t word; int64_t number; } Slot;

/* `size` is a power of two, and at least one slot is always empty. */
typedef struct { Slot *slots; uint64_t size; } Table;

static inline uint64_t home(Table table, uint64_t word) {
    /* The top bits of the product depend on every bit of the word. */
    uint64_t mixed = (word ^ word >> 29) * 0x9E3779B97F4A7C15;
    return (mixed >> 1) >> (63 - trailing_zeros(table.size));
}

/* The slot that holds a word, or else the empty one where it belongs. */
static inline Slot *slot_of(Table table, uint64_t word) {
    uint64_t at = home(table, word);
    while (table.slots[at].number && table.slots[at].word != word) at = (at + 1) & (table.size - 1);
    return &table.slots[at];
}

/* A table that the cache holds is kept nearly empty, since a collision costs more than the room. */
static inline int is_crowded(Table table, int64_t words) {
    return (table.size < 1 << 15 ? 8 : 2) * (uint64_t)words > table.size;
}

static Table grown(Table old) {
    uint64_t size = old.size * (old.size < 1 << 18 ? 4 : 2);
    Table table = {calloc(size, sizeof(Slot)), size};
    for (uint64_t at = 0; table.slots && at < old.size; at++)
        if (old.slots[at].number) *slot_of(table, old.slots[at].word) = old.slots[at];
    free(old.slots);
    return table;
}

/* words -> the number of each, and the row where each number first comes. Returns how many. */
static int64_t number_words(const Array *arrays, int64_t unused) {
    const uint64_t *words = arrays[0].data;
    int64_t count = arrays[0].length, *ids = arrays[1].data, *firsts = arrays[2].data, found = 0;
    REQUIRE(arrays[1].length >= count && arrays[2].length >= count);
    Table table = {calloc(1024, sizeof(Slot)), 1024};
    for (int64_t i = 0; table.slots && i < count; i++) {
        if (i + AHEAD < count) PREFETCH(table.slots, home(table, words[i + AHEAD]));
        Slot *slot = slot_of(table, words[i]);
        if (!slot->number) {
            firsts[found] = i;
            *slot = (Slot){words[i], ++found};
        }
        ids[i] = slot->number - 1;
        if (is_crowded(table, found)) table = grown(table);
    }
    if (!table.slots) return NO_MEMORY;
    free(table.slots);
    return found;
}

/* The same for codes from 0 to `width`, each of which is its own slot. */
static inline int64_t number_slots(const Array *arrays, int64_t width, int narrow) {
    const int32_t *narrow_codes = arrays[0].data;
    const int64_t *wide_codes = arrays[0].data;
    int64_t count = arrays[0].length, *ids = arrays[1].data, *firsts = arrays[2].data, i;
    REQUIRE(arrays[1].length >= count && arrays[2].length >= count);
    REQUIRE(WITHIN(width, INT32_MAX));
    int32_t *numbers = calloc((size_t)width + 1, sizeof *numbers), found = 0;
    if (!numbers) return NO_MEMORY;
    for (i = 0; i < count; i++) {
        int64_t code = narrow ? narrow_codes[i] : wide_codes[i];
        if (!WITHIN(code, width)) break;
        int32_t number = numbers[code];
        if (!number) {
            firsts[found] = i;
            number = numbers[code] = ++found;
        }
        ids[i] = number - 1;
    }
    free(numbers);
    return i == count ? found : OUT_OF_RANGE;
}

static int64_t number_codes(const Array *arrays, int64_t width) {
    return number_slots(arrays, width, 0);
}

/* For the 32-bit indices of a dictionary. */
static int64_t number_indices(const Array *arrays, int64_t width) {
    return number_slots(arrays, width, 1);
}
