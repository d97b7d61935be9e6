/* Arithmetic on decimals whose digits fit in 64 bits, in one pass. */

/* A column of integers of one or two words each. With a step of 0, one stands for every row. */
typedef struct { const uint64_t *words; int64_t step, last; uint64_t factor, size; } Operand;

/* An integer times the factor. `size` gains its bits, and all bits if it needs a second word. */
static inline uint64_t scaled(Operand *operand, int64_t i) {
    const uint64_t *words = operand->words + i * operand->step;
    uint64_t sign = 0 - (words[0] >> 63);
    uint64_t longer = operand->last && words[operand->last] != sign;
    operand->size |= (words[0] ^ sign) | (0 - longer);
    return words[0] * operand->factor;
}

/* two columns, and for each its words a value and its factor -> their sums or products in two words
 * each, which wrap at one, and the `size` of each column */
static int64_t combine_digits(const Array *arrays, int64_t multiply) {
    const int64_t *shapes = arrays[2].data;
    uint64_t *results = arrays[3].data, *sizes = arrays[4].data;
    int64_t count = arrays[3].length / 2;
    REQUIRE(arrays[2].length == 4 && arrays[4].length == 2);
    Operand each[2];
    for (int at = 0; at < 2; at++) {
        int64_t width = shapes[2 * at], single = arrays[at].length == width;
        REQUIRE((width == 1 || width == 2) && (single || arrays[at].length == count * width));
        each[at] = (Operand){arrays[at].data, single ? 0 : width, width - 1, shapes[2 * at + 1], 0};
    }
    Operand a = each[0], b = each[1];
    for (int64_t i = 0; i < count; i++) {
        uint64_t x = scaled(&a, i), y = scaled(&b, i), result = multiply ? x * y : x + y;
        results[2 * i] = result;
        results[2 * i + 1] = 0 - (result >> 63);
    }
    sizes[0] = a.size;
    sizes[1] = b.size;
    return 0;
}
