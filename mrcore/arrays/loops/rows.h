/* Ordering, matching and gathering rows. */

/* A counting sort. Group numbers -> the rows group by group, and where each group ends. */
static int64_t order_by_group(const Array *arrays, int64_t unused) {
    const int64_t *ids = arrays[0].data;
    int64_t count = arrays[0].length, groups = arrays[2].length;
    int64_t *rows = arrays[1].data, *next = arrays[2].data;
    REQUIRE(arrays[1].length >= count);
    for (int64_t group = 0; group < groups; group++) next[group] = 0;
    for (int64_t i = 0; i < count; i++) {
        REQUIRE(WITHIN(ids[i], groups));
        next[ids[i]]++;
    }
    for (int64_t group = 0, start = 0; group < groups; group++) {
        int64_t size = next[group];
        next[group] = start;
        start += size;
    }
    for (int64_t i = 0; i < count; i++) rows[next[ids[i]]++] = i;
    return 0;
}

/* Two sorted arrays -> for each on the left, its first place on the right and how many equal it. */
static int64_t match_sorted(const Array *arrays, int64_t unused) {
    const int64_t *left = arrays[0].data, *right = arrays[1].data;
    int64_t count = arrays[0].length, others = arrays[1].length, start = 0, stop = 0;
    int64_t *firsts = arrays[2].data, *counts = arrays[3].data;
    REQUIRE(arrays[2].length >= count && arrays[3].length >= count);
    for (int64_t i = 0; i < count; i++) {
        if (i == 0 || left[i] != left[i - 1]) {
            for (start = stop; start < others && right[start] < left[i];) start++;
            for (stop = start; stop < others && right[stop] == left[i];) stop++;
        }
        firsts[i] = start;
        counts[i] = stop - start;
    }
    return 0;
}

/* words, rows -> the words at those rows */
static int64_t take_words(const Array *arrays, int64_t unused) {
    const uint64_t *words = arrays[0].data;
    const int64_t *rows = arrays[1].data;
    uint64_t *taken = arrays[2].data;
    int64_t size = arrays[0].length, count = arrays[1].length;
    REQUIRE(arrays[2].length >= count);
    for (int64_t i = 0; i < count; i++) {
        REQUIRE(WITHIN(rows[i], size));
        if (size > CACHED_WORDS && i + AHEAD < count) PREFETCH(words, rows[i + AHEAD]);
        taken[i] = words[rows[i]];
    }
    return 0;
}

/* offsets, rows -> where each of those texts starts, and their new offsets. Returns their size,
 * which the caller must check against the range of an offset. */
static int64_t place_texts(const Array *arrays, int64_t unused) {
    const int32_t *offsets = arrays[0].data;
    const int64_t *rows = arrays[1].data;
    int32_t *starts = arrays[2].data, *placed = arrays[3].data;
    int64_t texts = arrays[0].length - 1, count = arrays[1].length, size = 0;
    REQUIRE(texts >= 0 && arrays[2].length >= count && arrays[3].length > count);
    placed[0] = 0;
    for (int64_t i = 0; i < count; i++) {
        REQUIRE(WITHIN(rows[i], texts) && offsets[rows[i]] <= offsets[rows[i] + 1]);
        if (i + AHEAD < count) PREFETCH(offsets, rows[i + AHEAD]);
        starts[i] = offsets[rows[i]];
        size += (int64_t)offsets[rows[i] + 1] - starts[i];
        placed[i + 1] = (int32_t)size;
    }
    return size;
}

/* data, and what `place_texts` gave -> the new data */
static int64_t copy_texts(const Array *arrays, int64_t unused) {
    const uint8_t *data = arrays[0].data;
    const int32_t *starts = arrays[1].data;
    uint8_t *copy = arrays[3].data;
    int64_t size = arrays[0].length;
    Texts placed = texts_of(arrays[2], arrays[3]);
    REQUIRE(arrays[1].length >= placed.count);
    for (int64_t i = 0; i < placed.count; i++) {
        int64_t length = text_length(placed, i), from = starts[i], to = placed.offsets[i];
        REQUIRE(length >= 0 && from >= 0 && from + length <= size);
        if (i + AHEAD < placed.count) PREFETCH(data, starts[i + AHEAD]);
        /* A copy of fixed size is one instruction, and the next text overwrites the excess. */
        if (length <= 16 && from + 16 <= size && to + 16 <= placed.size)
            memcpy(copy + to, data + from, 16);
        else if (length)
            memcpy(copy + to, data + from, (size_t)length);
    }
    return 0;
}
