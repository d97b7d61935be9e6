/* Comparing, searching and splitting columns of text. */

/* texts, other texts, a row of those for each -> whether the two are equal. Row -1 is unequal. */
static int64_t same_texts(const Array *arrays, int64_t unused) {
    Texts ours = texts_of(arrays[0], arrays[1]), theirs = texts_of(arrays[2], arrays[3]);
    const int64_t *rows = arrays[4].data;
    uint8_t *same = arrays[5].data;
    REQUIRE(arrays[4].length >= ours.count && arrays[5].length >= ours.count);
    for (int64_t i = 0; i < ours.count; i++) {
        if (i + 2 * AHEAD < ours.count) {
            PREFETCH(theirs.offsets, rows[i + 2 * AHEAD]);
            int64_t soon = rows[i + AHEAD];
            if (WITHIN(soon, theirs.count)) PREFETCH(theirs.data, theirs.offsets[soon]);
        }
        same[i] = 0;
        if (rows[i] == -1) continue;
        REQUIRE(WITHIN(rows[i], theirs.count));
        int64_t length = text_length(ours, i), other = text_length(theirs, rows[i]);
        REQUIRE(length >= 0 && other >= 0);
        const uint8_t *a = ours.data + ours.offsets[i], *b = theirs.data + theirs.offsets[rows[i]];
        if (length != other) continue;
        if (8 <= length && length <= 16) /* two words, which may overlap, cover it without a call */
            same[i] = !memcmp(a, b, 8) && !memcmp(a + length - 8, b + length - 8, 8);
        else if (length < 8)
            same[i] = load(a, length, ours.data + ours.size)
                   == load(b, length, theirs.data + theirs.size);
        else
            same[i] = !memcmp(a, b, (size_t)length);
    }
    return 0;
}

/* How many bytes two texts begin with alike, up to `most`, which neither is shorter than. */
static inline int64_t shared_start(const uint8_t *a, const uint8_t *b, int64_t most,
                                   const uint8_t *end) {
    for (int64_t same = 0; same < most; same += 8) {
        uint64_t differ = load(a + same, most - same, end) ^ load(b + same, most - same, end);
        if (differ) return same + trailing_zeros(differ) / 8;
    }
    return most;
}

/* texts -> the eight bytes after the start that they all share, as words that sort as they do */
static int64_t text_prefixes(const Array *arrays, int64_t unused) {
    Texts texts = texts_of(arrays[0], arrays[1]);
    const uint8_t *end = texts.data + texts.size;
    uint64_t *prefixes = arrays[2].data;
    int64_t shared = INT64_MAX;
    REQUIRE(arrays[2].length >= texts.count);
    for (int64_t i = 0; i < texts.count; i++) {
        int64_t length = text_length(texts, i);
        REQUIRE(length >= 0);
        const uint8_t *first = texts.data + texts.offsets[0], *text = texts.data + texts.offsets[i];
        shared = shared_start(first, text, length < shared ? length : shared, end);
    }
    for (int64_t i = 0; i < texts.count; i++) {
        const uint8_t *rest = texts.data + texts.offsets[i] + shared;
        prefixes[i] = swap_bytes(load(rest, text_length(texts, i) - shared, end));
    }
    return 0;
}

/* Where the literal, which must not be empty, first stands in the bytes, or NULL. It is compared
 * only where its first and last bytes both match, and 64 places are tested for those at once. */
static inline const uint8_t *find_bytes(const uint8_t *bytes, size_t size, const uint8_t *literal,
                                        size_t length) {
    size_t at = 0, last = length - 1;
    for (; at + last + 64 <= size; at += 64) {
        uint64_t places = where_byte(bytes + at, literal[0]);
        places &= where_byte(bytes + at + last, literal[last]);
        for (; places; places &= places - 1) {
            const uint8_t *place = bytes + at + trailing_zeros(places);
            if (!memcmp(place, literal, length)) return place;
        }
    }
    for (; at + last < size; at++)
        if (bytes[at] == literal[0] && !memcmp(bytes + at, literal, length)) return bytes + at;
    return NULL;
}

/* texts, a literal -> whether each holds it */
static int64_t find_literal(const Array *arrays, int64_t unused) {
    Texts texts = texts_of(arrays[0], arrays[1]);
    const uint8_t *literal = arrays[2].data;
    int64_t wanted = arrays[2].length;
    uint8_t *found = arrays[3].data;
    REQUIRE(arrays[3].length >= texts.count && wanted > 0);
    for (int64_t i = 0; i < texts.count; i++) REQUIRE(text_length(texts, i) >= 0);
    for (int64_t i = 0; i < texts.count; i++) found[i] = 0;
    /* One search runs across many texts, since starting one costs as much as a short text does. */
    for (int64_t i = 0; i < texts.count; i++) {
        int64_t start = texts.offsets[i], left = texts.offsets[texts.count] - start;
        if (left < wanted) break;
        const uint8_t *hit = find_bytes(texts.data + start, (size_t)left, literal, (size_t)wanted);
        if (!hit) break;
        while (texts.offsets[i + 1] <= hit - texts.data) i++;
        found[i] = hit - texts.data + wanted <= texts.offsets[i + 1];
    }
    return 0;
}

/* texts -> how many words each has, then the words' offsets and data. Returns their number.
 *
 * A word is ASCII letters, digits and _, and any bytes beyond ASCII. A to Z become lower case. */
static int64_t split_words(const Array *arrays, int64_t unused) {
    Texts texts = texts_of(arrays[0], arrays[1]);
    int64_t *counts = arrays[2].data, words = 0;
    int32_t *offsets = arrays[3].data, size = 0;
    uint8_t *data = arrays[4].data, in_word[256];
    for (int c = 0; c < 256; c++) {
        int lower = 'A' <= c && c <= 'Z' ? c - 'A' + 'a' : c;
        int kept = ('a' <= lower && lower <= 'z') || ('0' <= c && c <= '9') || c == '_' || c > 127;
        in_word[c] = kept ? (uint8_t)lower : 0;
    }
    REQUIRE(arrays[2].length >= texts.count && arrays[3].length > 0);
    offsets[0] = 0;
    for (int64_t i = 0; i < texts.count; i++) {
        int64_t length = text_length(texts, i), before = words;
        REQUIRE(length >= 0 && size + length < arrays[4].length);
        REQUIRE(words + length / 2 + 2 < arrays[3].length);
        const uint8_t *text = texts.data + texts.offsets[i];
        /* Words end unpredictably, so every byte is written, and only the counts depend on it. */
        int inside = 0;
        for (int64_t at = 0; at < length; at++) {
            uint8_t letter = in_word[text[at]];
            data[size] = letter;
            offsets[words + 1] = size;
            words += inside & !letter;
            inside = letter != 0;
            size += inside;
        }
        offsets[words + 1] = size;
        words += inside;
        counts[i] = words - before;
    }
    return words;
}
