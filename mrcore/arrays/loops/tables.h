/* Hash tables of 64-bit words. */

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
