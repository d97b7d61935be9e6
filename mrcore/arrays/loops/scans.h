/* Scanning text for the few fields that a job uses.
 *
 * The scanners of JSON and of CSV (in cells.h) note the span of each wanted value, with its quotes.
 * An empty span is null. The spans of one field are together. Where the text is anything but
 * plain, they give up and return NOT_PLAIN, and a slower reader says what is wrong. */

enum { NOT_PLAIN = INT32_MAX, DEEPEST = 16 };

typedef struct { int32_t start, stop; } Span;

/* data -> the places of a byte, as far as there is room. Returns how many there are in all. */
static int64_t find_byte(const Array *arrays, int64_t byte) {
    const uint8_t *data = arrays[0].data;
    int64_t *places = arrays[1].data, room = arrays[1].length, count = 0, at = 0;
    for (; arrays[0].length - at >= 64; at += 64) {
        uint64_t found = where_byte(data + at, (uint8_t)byte);
        for (; count < room && found; found &= found - 1)
            places[count++] = at + trailing_zeros(found);
        if (count >= room) count += count_ones(found);
    }
    for (; at < arrays[0].length; at++)
        if (data[at] == byte && count++ < room) places[count - 1] = at;
    return count;
}

/* The top bit of each byte of `word` that equals `byte`. Only the lowest such bit is exact. */
static inline uint64_t bytes_equal(uint64_t word, uint8_t byte) {
    const uint64_t ones = 0x0101010101010101, same = word ^ ones * byte;
    return (same - ones) & ~same & ones << 7;
}

/* Copies bytes up to a delimiter or `stop`, and says how many. `copy` has 8 bytes to spare. */
static inline int64_t copy_piece(const uint8_t *from, const uint8_t *stop, const uint8_t *end,
                                 uint8_t delimiter, uint8_t *copy) {
    int64_t length = 0, most = stop - from;
    for (; length < most; length += 8) {
        uint64_t word = load(from + length, end - from - length, end);
        uint64_t found = bytes_equal(word, delimiter);
        memcpy(copy + length, &word, 8);
        if (found) {
            length += trailing_zeros(found) / 8;
            break;
        }
    }
    return length < most ? length : most;
}

/* texts, a delimiter -> the offsets and the data of the first `count` pieces of each text. */
static int64_t cut_texts(const Array *arrays, int64_t count) {
    Texts texts = texts_of(arrays[0], arrays[1]);
    const uint8_t *delimiter = arrays[2].data, *end = texts.data + texts.size;
    int32_t *offsets = arrays[3].data;
    uint8_t *copy = arrays[4].data;
    int64_t size = 0;
    REQUIRE(arrays[2].length == 1 && count > 0 && arrays[3].length > 0);
    REQUIRE(texts.count <= (arrays[3].length - 1) / count);
    *offsets++ = 0;
    for (int64_t i = 0; i < texts.count; i++) {
        int64_t length = text_length(texts, i);
        REQUIRE(length >= 0 && size + length + 8 <= arrays[4].length);
        const uint8_t *at = texts.data + texts.offsets[i], *stop = at + length;
        for (int64_t piece = 0; piece < count; piece++) {
            int64_t copied = copy_piece(at, stop, end, *delimiter, copy + size);
            size += copied;
            at += copied;
            if (at < stop) at++;
            *offsets++ = (int32_t)size;
        }
    }
    return 0;
}

/* data, the spans of one field -> offsets and text, without quotes, and which values are there */
static int64_t copy_spans(const Array *arrays, int64_t quote) {
    const uint8_t *data = arrays[0].data;
    const Span *spans = arrays[1].data;
    int32_t *offsets = arrays[2].data;
    uint8_t *text = arrays[3].data, *present = arrays[4].data;
    int64_t count = arrays[1].length / 2, size = 0;
    int64_t size_in = arrays[0].length, room = arrays[3].length;
    REQUIRE(arrays[2].length > count && arrays[4].length >= count && arrays[3].length < INT32_MAX);
    offsets[0] = 0;
    for (int64_t i = 0; i < count; i++) {
        int64_t start = spans[i].start, stop = spans[i].stop, length = stop - start;
        REQUIRE(0 <= start && start <= stop && stop <= size_in && size + length <= room);
        present[i] = length > 0;
        int quoted = length > 1 && data[start] == quote;
        start += quoted;
        length -= 2 * quoted;
        if (quoted && memchr(data + start, (int)quote, (size_t)length)) {
            for (int64_t at = start; at < stop - 1; at += data[at] == quote ? 2 : 1)
                text[size++] = data[at];
        } else if (length <= 16 && start + 16 <= size_in && size + 16 <= room) {
            memcpy(text + size, data + start, 16);
            size += length;
        } else if (length) {
            memcpy(text + size, data + start, (size_t)length);
            size += length;
        }
        offsets[i + 1] = (int32_t)size;
    }
    return size;
}

/* JSON. Each function below moves past one piece of it, and is false if the piece is not there. */

typedef struct { const uint8_t *at, *end; int escaped; } Json;

static inline int next_is(Json *json, uint8_t byte) {
    return json->at < json->end && *json->at == byte && ++json->at;
}

static inline void skip_space(Json *json) {
    while (json->at < json->end && *json->at <= ' ' && memchr(" \t\r\n", *json->at, 4)) json->at++;
}

static inline int skip_digits(Json *json) {
    const uint8_t *start = json->at;
    while (json->at < json->end && '0' <= *json->at && *json->at <= '9') json->at++;
    return json->at > start;
}

static inline int skip_word(Json *json, const char *word) {
    int64_t length = (int64_t)strlen(word);
    if (json->end - json->at < length || memcmp(json->at, word, (size_t)length)) return 0;
    json->at += length;
    return 1;
}

static inline int skip_escape(Json *json) {
    json->escaped = 1;
    if (!next_is(json, 'u')) return json->at < json->end && memchr("\"\\/bfnrt", *json->at++, 8);
    for (int digit = 0; digit < 4; digit++)
        if (json->at == json->end || !memchr("0123456789abcdefABCDEF", *json->at++, 22)) return 0;
    return 1;
}

static inline int skip_string(Json *json) {
    if (!next_is(json, '"')) return 0;
    for (;;) {
        for (uint64_t word; json->end - json->at >= 8; json->at += 8) {
            memcpy(&word, json->at, 8);
            uint64_t controls = bytes_equal(word & 0xE0E0E0E0E0E0E0E0, 0);
            uint64_t found = bytes_equal(word, '"') | bytes_equal(word, '\\') | controls;
            if (found) {
                json->at += trailing_zeros(found) / 8;
                break;
            }
        }
        if (json->at == json->end) return 0;
        uint8_t byte = *json->at++;
        if (byte == '"') return 1;
        if (byte < ' ' || (byte == '\\' && !skip_escape(json))) return 0;
    }
}

/* Returns i for an integer, and f for any other number. */
static inline int skip_number(Json *json) {
    int kind = 'i';
    next_is(json, '-');
    if (!next_is(json, '0') && !skip_digits(json)) return 0;
    if (next_is(json, '.')) kind = skip_digits(json) ? 'f' : 0;
    if (kind && (next_is(json, 'e') || next_is(json, 'E'))) {
        if (!next_is(json, '+')) next_is(json, '-');
        kind = skip_digits(json) ? 'f' : 0;
    }
    return kind;
}

static inline int skip_colon(Json *json) {
    skip_space(json);
    if (!next_is(json, ':')) return 0;
    skip_space(json);
    return 1;
}

/* Returns the kind of the value: s, i, f, b, n for null, or c for an array or object. */
static int skip_value(Json *json, int depth) {
    if (json->at == json->end) return 0;
    uint8_t first = *json->at;
    if (first == '"') return skip_string(json) ? 's' : 0;
    if (first == 't') return skip_word(json, "true") ? 'b' : 0;
    if (first == 'f') return skip_word(json, "false") ? 'b' : 0;
    if (first == 'n') return skip_word(json, "null") ? 'n' : 0;
    if (first != '{' && first != '[') return skip_number(json);
    uint8_t closer = first == '{' ? '}' : ']';
    if (depth == DEEPEST) return 0;
    json->at++;
    skip_space(json);
    if (next_is(json, closer)) return 'c';
    do {
        skip_space(json);
        if (first == '{' && !(skip_string(json) && skip_colon(json))) return 0;
        if (!skip_value(json, depth + 1)) return 0;
        skip_space(json);
    } while (next_is(json, ','));
    return next_is(json, closer) ? 'c' : 0;
}

/* Which of the keys this is, or -1. */
static inline int64_t key_number(Texts keys, const uint8_t *key, int64_t length) {
    for (int64_t i = 0; i < keys.count; i++) {
        if (text_length(keys, i) != length) continue;
        if (!length || !memcmp(keys.data + keys.offsets[i], key, (size_t)length)) return i;
    }
    return -1;
}

/* The bounds and text of records, the wanted keys and their kinds -> spans. Returns the rows.
 *
 * Not plain are an escape in a record's own key or in a wanted value, a wanted key that comes
 * twice, and a wanted value of another kind. */
static int64_t find_members(const Array *arrays, int64_t unused) {
    Texts records = texts_of(arrays[0], arrays[1]), keys = texts_of(arrays[2], arrays[3]);
    const uint8_t *kinds = arrays[4].data;
    Span *spans = arrays[5].data;
    int64_t rows = records.count, row = 0;
    REQUIRE(arrays[4].length >= keys.count && arrays[5].length / 2 >= rows * keys.count);
    for (int64_t i = 0; i < rows; i++) {
        REQUIRE(text_length(records, i) >= 0);
        Json json = {records.data + records.offsets[i], records.data + records.offsets[i + 1], 0};
        skip_space(&json);
        if (json.at == json.end) continue;
        for (int64_t key = 0; key < keys.count; key++) spans[key * rows + row] = (Span){0, 0};
        if (!next_is(&json, '{')) return NOT_PLAIN;
        skip_space(&json);
        for (int more = json.at < json.end && *json.at != '}'; more; more = next_is(&json, ',')) {
            skip_space(&json);
            const uint8_t *name = json.at;
            json.escaped = 0;
            if (!skip_string(&json) || json.escaped) return NOT_PLAIN;
            int64_t key = key_number(keys, name + 1, json.at - name - 2);
            if (!skip_colon(&json)) return NOT_PLAIN;
            int32_t start = (int32_t)(json.at - records.data);
            int kind = skip_value(&json, 1);
            if (!kind) return NOT_PLAIN;
            if (key >= 0) {
                Span *span = &spans[key * rows + row];
                int fits = kind == 'n' || kind == kinds[key] || (kind == 'i' && kinds[key] == 'f');
                if (!fits || json.escaped || span->start) return NOT_PLAIN;
                *span = (Span){start, kind == 'n' ? start : (int32_t)(json.at - records.data)};
            }
            skip_space(&json);
        }
        if (!next_is(&json, '}')) return NOT_PLAIN;
        skip_space(&json);
        if (json.at != json.end) return NOT_PLAIN;
        row++;
    }
    return row;
}
