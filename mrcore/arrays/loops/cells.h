/* The cells of CSV, and the numbers in them.
 *
 * The scanner takes 64 bytes at a time, as words with one bit for each byte, so it does not branch
 * on the length of a cell. Where the text is anything but plain, a loop returns NOT_PLAIN. */

/* Bit i is set if the word has an odd number of ones up to bit i. */
static inline uint64_t odd_so_far(uint64_t word) {
    for (int shift = 1; shift < 64; shift *= 2) word ^= word << shift;
    return word;
}

static inline int is_line_end(uint8_t byte) { return byte == '\n' || byte == '\r'; }

/* CSV, the delimiter and perhaps a quote -> where each cell ends. Returns the rows. */
static int64_t find_cell_ends(const Array *arrays, int64_t width) {
    const uint8_t *data = arrays[0].data, *marks = arrays[1].data;
    int32_t *ends = arrays[2].data;
    int64_t size = arrays[0].length, cells = 0, rows = 0;
    REQUIRE(size < INT32_MAX - 128 && arrays[1].length > 0 && width > 0);
    REQUIRE(arrays[2].length >= size + 128);
    /* What the bytes before leave: an open quote, and a byte after which a line end ends no row. */
    uint64_t open = 0, carry = width > 1;
    for (int64_t at = 0; at <= size; at += 64) {
        const uint8_t *bytes = data + at;
        uint8_t last[64];
        uint64_t inside = ~UINT64_C(0);
        if (size - at < 64) { /* the last row is given a line end if it lacks one */
            memset(last, '\n', 64);
            if (size > at) memcpy(last, bytes, (size_t)(size - at));
            int unended = size && !is_line_end(data[size - 1]);
            inside = ((UINT64_C(1) << unended) << (size - at)) - 1;
            bytes = last;
        }
        uint64_t quoted = odd_so_far(arrays[1].length > 1 ? where_byte(bytes, marks[1]) : 0) ^ open;
        uint64_t returns = where_byte(bytes, '\r'), feeds = where_byte(bytes, '\n');
        uint64_t lines = returns | feeds, before = width > 1 ? lines : returns;
        lines &= ~((before << 1 | carry) & (width > 1 ? lines : feeds)) & ~quoted & inside;
        uint64_t found = lines | (where_byte(bytes, marks[0]) & ~quoted & inside);
        open = 0 - (quoted >> 63);
        carry = before >> 63;

        /* Writing eight at a time, and some junk past the last, costs less than a branch for each. */
        int count = count_ones(found);
        for (int i = 0; i < count; i += 8)
            for (int k = i; k < i + 8; k++, found &= found - 1)
                ends[cells + k] = (int32_t)at + trailing_zeros(found | UINT64_C(1) << 63);
        cells += count;
        rows += count_ones(lines);
    }
    if (open || cells / width != rows || cells % width) return NOT_PLAIN;
    for (int64_t cell = width - 1; cell < cells; cell += width)
        if (ends[cell] < size && !is_line_end(data[ends[cell]])) return NOT_PLAIN;
    return rows;
}

/* CSV, where its cells end, some columns -> the spans of each column in turn, and its bytes. */
static int64_t find_cells(const Array *arrays, int64_t width) {
    const uint8_t *data = arrays[0].data;
    const int32_t *ends = arrays[1].data, *columns = arrays[2].data;
    Span *spans = arrays[3].data;
    int64_t *sizes = arrays[4].data, wanted = arrays[2].length;
    REQUIRE(width > 0 && arrays[4].length >= wanted);
    int64_t rows = arrays[1].length / width;
    REQUIRE(arrays[3].length / 2 >= rows * wanted);
    for (int64_t i = 0; i < wanted; i++) {
        int64_t cell = columns[i], size = 0;
        REQUIRE(WITHIN(cell, width));
        for (int64_t row = 0; row < rows; row++, cell += width) {
            int64_t start = cell ? (int64_t)ends[cell - 1] + 1 : 0, stop = ends[cell];
            REQUIRE(0 <= start && start <= stop && stop <= arrays[0].length);
            while (!columns[i] && start < stop && is_line_end(data[start])) start++;
            *spans++ = (Span){(int32_t)start, (int32_t)stop};
            size += stop - start;
        }
        sizes[i] = size;
    }
    return 0;
}

enum { MOST_CHARACTERS = 15 };

/* Reads up to 8 digits with perhaps a point, which are the low bytes of the word, with no branch.
 * Returns the point's place, which is `length` if there is none, or -1 for any other text. */
static inline int64_t read_digits(uint64_t word, int64_t length, int64_t *number) {
    const uint64_t ones = 0x0101010101010101;
    int unused = 8 * (8 - (int)length);
    word = (word ^ ones * '0') << unused; /* so the digits are their values, after leading zeros */
    uint64_t points = bytes_equal(word, '.' ^ '0'), point = (points & (0 - points)) >> 7;
    uint64_t through = (point << 8) - (point != 0);
    word = (word & ~through) | (word << 8 & through); /* the digits before the point close up */
    if ((word | (word + ones * 0x76)) & ones * 0x80) return -1;
    word = (word * 10 + (word >> 8)) & 0x00FF00FF00FF00FF;
    word = (word * 100 + (word >> 16)) & 0x0000FFFF0000FFFF;
    *number = (uint32_t)(word * 10000 + (word >> 32));
    return (trailing_zeros(point | UINT64_C(1) << 63) + 1 - unused) / 8;
}

/* texts, which are present (or none if all) -> their values, as floats if any has a point, and
 * the most characters before a point and after one. Returns the first row with a sure point, which
 * cannot separate thousands, or else the number of rows. */
static int64_t read_numbers(const Array *arrays, int64_t unused) {
    static const double tens[] = {1e0, 1e1, 1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                  1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15};
    Texts texts = texts_of(arrays[0], arrays[1]);
    const uint8_t *present = arrays[2].data, *end = texts.data + texts.size;
    double *values = arrays[3].data;
    int64_t *digits = arrays[4].data, most_whole = 0, most_scale = 0, sure = texts.count;
    REQUIRE(!arrays[2].length || arrays[2].length >= texts.count);
    REQUIRE(arrays[3].length >= texts.count && arrays[4].length >= 2);
    for (int64_t i = 0; i < texts.count; i++) {
        values[i] = 0;
        if (arrays[2].length && !present[i]) continue;
        int64_t length = text_length(texts, i), number = 0, rest = 0;
        REQUIRE(length >= 0);
        if (!length || length > MOST_CHARACTERS) return NOT_PLAIN;
        const uint8_t *text = texts.data + texts.offsets[i];
        int minus = *text == '-';
        text += minus;
        if (!(length -= minus)) return NOT_PLAIN;
        int64_t head = length < 8 ? length : 8, tail = length - head;
        int64_t whole = read_digits(load(text, head, end), head, &number);
        if (tail && whole >= 0) {
            int64_t place = read_digits(load(text + 8, tail, end), tail, &rest);
            if (place < 0 || (place < tail && whole < 8)) return NOT_PLAIN;
            number = number * (int64_t)tens[tail - (place < tail)] + rest;
            if (whole == 8) whole += place;
        }
        int64_t scale = length - whole - (whole < length);
        int zero = *text == '0';
        if ((whole < 0) | (whole == length - 1) | (zero & ((whole > 1) | (minus & !scale))))
            return NOT_PLAIN;
        /* Both are exact as floats, so their quotient is the nearest float. */
        values[i] = (double)number / tens[scale] * (1 - 2 * minus);
        if (whole + minus > most_whole) most_whole = whole + minus;
        if (scale > most_scale) most_scale = scale;
        if (sure > i && scale && (scale != 3 || !whole || whole > 3 || zero)) sure = i;
    }
    for (int64_t i = 0; i < texts.count && !most_scale; i++) {
        int64_t integer = (int64_t)values[i];
        memcpy(values + i, &integer, 8);
    }
    digits[0] = most_whole;
    digits[1] = most_scale;
    return sure;
}
