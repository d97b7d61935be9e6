/* Tables that number keys from 0, in the order that the keys first come. A table lasts from one
 * call to the next, and holds either words or texts.
 *
 * Each loop's last two arrays are its output: the number of each key, and the rows at which new
 * keys come. It returns how many keys were new. */

/* As in a `Slot`, `number` is one more than the key's. A text of up to INLINE bytes is all in
 * `start` and `rest`. For a longer one, those are its hash and its place in the table's `bytes`. */
typedef struct { uint64_t start, rest; uint32_t length, number; } TextSlot;

enum { INLINE = 16, BLOCK = 512 };

typedef struct {
    enum { EMPTY, DIRECT, HASHED, TEXTS } kind;
    /* Words that lie close together are DIRECT: word w has the 32-bit slot w - base. */
    void *slots;
    uint64_t size, base;
    int64_t least, greatest, count, null_number;
    uint8_t *bytes;
    uint64_t bytes_used, bytes_room;
} Numbering;

/* One call's output, and how many keys the table had before the call. */
typedef struct { int64_t *ids, *firsts, rows, known; } Numbered;

#define NUMBERING_ARGUMENTS(row_count, output) \
    Numbering *table = arrays[0].data; \
    Numbered out = {arrays[output].data, arrays[output + 1].data, row_count, table->count}; \
    REQUIRE(arrays[output].length >= out.rows && arrays[output + 1].length >= out.rows); \
    if (table->count + out.rows >= INT32_MAX) return NO_MEMORY

static inline int64_t new_number(Numbering *table, Numbered out, int64_t row) {
    out.firsts[table->count - out.known] = row;
    return ++table->count;
}

static inline int64_t id_of_null(Numbering *table, Numbered out, int64_t row) {
    if (!table->null_number) table->null_number = new_number(table, out, row);
    return table->null_number - 1;
}

/* A table that the cache holds is kept nearly empty, since a collision costs more than the room. */
static inline uint64_t slots_for(int64_t keys) {
    uint64_t size = 64;
    while (size < (size < 1 << 15 ? 4 : 2) * (uint64_t)keys) size *= 2;
    return size;
}

static void put_word(Numbering *table, uint64_t word, int64_t number) {
    if (table->kind == DIRECT) ((uint32_t *)table->slots)[word - table->base] = (uint32_t)number;
    else *slot_of((Table){table->slots, table->size}, word) = (Slot){word, number};
}

/* Move the words to a table that also has room for the `coming` ones. False if memory is short. */
static int make_room(Numbering *table, const int64_t *coming, int64_t count, Bits valid,
                     int64_t row, int64_t rows) {
    Numbering old = *table, new = *table;
    if (old.kind == EMPTY) new.least = INT64_MAX, new.greatest = INT64_MIN;
    for (int64_t i = 0; i < count; i++) {
        if (!is_set(valid, row + i)) continue;
        if (coming[i] < new.least) new.least = coming[i];
        if (coming[i] > new.greatest) new.greatest = coming[i];
    }
    uint64_t range = (uint64_t)new.greatest - (uint64_t)new.least;
    if (range <= (uint64_t)(6 * old.count + 2 * rows + 1024)) {
        new.kind = DIRECT, new.size = 2 * range + 2, new.base = (uint64_t)new.least - range / 2;
        new.slots = zeroed(new.size, sizeof(uint32_t));
    } else {
        new.kind = HASHED, new.size = slots_for(old.count + old.count / 2 + count);
        new.slots = zeroed(new.size, sizeof(Slot));
    }
    if (!new.slots) return 0;
    const uint32_t *numbers = old.slots;
    const Slot *slots = old.slots;
    for (uint64_t at = 0; at < old.size; at++) {
        Slot slot = old.kind == DIRECT ? (Slot){old.base + at, numbers[at]} : slots[at];
        if (slot.number) put_word(&new, slot.word, slot.number);
    }
    free(old.slots);
    *table = new;
    return 1;
}

static inline int64_t new_word(Numbering *table, int64_t word, Numbered out, int64_t row) {
    if (word < table->least) table->least = word;
    if (word > table->greatest) table->greatest = word;
    return new_number(table, out, row);
}

/* These two number words from `row` on, until one has no room. They return how many they did. */
static inline int64_t number_direct(Numbering *table, const int64_t *words, int64_t count,
                                    Bits valid, Numbered out, int64_t row) {
    uint32_t *numbers = table->slots;
    uint64_t base = table->base, size = table->size;
    for (int64_t i = 0; i < count; i++, row++) {
        if (!is_set(valid, row)) {
            out.ids[row] = id_of_null(table, out, row);
            continue;
        }
        uint64_t at = (uint64_t)words[i] - base;
        if (at >= size) return i;
        if (!numbers[at]) numbers[at] = (uint32_t)new_word(table, words[i], out, row);
        out.ids[row] = (int64_t)numbers[at] - 1;
    }
    return count;
}

static inline int64_t number_hashed(Numbering *table, const int64_t *words, int64_t count,
                                    Bits valid, Numbered out, int64_t row) {
    Table hashed = {table->slots, table->size};
    if (slots_for(table->count + count) > hashed.size) return 0;
    if (hashed.size > CACHED_WORDS)
        for (int64_t i = 0; i < count && i < AHEAD; i++)
            PREFETCH(hashed.slots, home(hashed, (uint64_t)words[i]));
    for (int64_t i = 0; i < count; i++, row++) {
        if (hashed.size > CACHED_WORDS && i + AHEAD < count)
            PREFETCH(hashed.slots, home(hashed, (uint64_t)words[i + AHEAD]));
        if (!is_set(valid, row)) {
            out.ids[row] = id_of_null(table, out, row);
            continue;
        }
        Slot *slot = slot_of(hashed, (uint64_t)words[i]);
        if (!slot->number) *slot = (Slot){(uint64_t)words[i], new_word(table, words[i], out, row)};
        out.ids[row] = slot->number - 1;
    }
    return count;
}

/* Number the words of the block that starts at `row`. False if memory is short. */
static inline int number_block(Numbering *table, const int64_t *words, Bits valid, Numbered out,
                               int64_t row) {
    int64_t count = out.rows - row < BLOCK ? out.rows - row : BLOCK;
    for (;;) {
        int64_t done = table->kind == HASHED ? number_hashed(table, words, count, valid, out, row)
                                             : number_direct(table, words, count, valid, out, row);
        if (done == count) return 1;
        words += done, row += done, count -= done;
        if (!make_room(table, words, count, valid, row, out.rows)) return 0;
    }
}

/* a table, words, their validity */
static int64_t number_words(const Array *arrays, int64_t unused) {
    NUMBERING_ARGUMENTS(arrays[1].length, 3);
    const int64_t *words = arrays[1].data;
    REQUIRE(table->kind != TEXTS && has_bits(arrays[2], out.rows));
    for (int64_t row = 0; row < out.rows; row += BLOCK)
        if (!number_block(table, words + row, bits_of(arrays[2]), out, row)) return NO_MEMORY;
    return table->count - out.known;
}

/* a table, a dictionary's indices, their validity, a word for each entry. Null is the last one. */
static int64_t number_entries(const Array *arrays, int64_t unused) {
    NUMBERING_ARGUMENTS(arrays[1].length, 4);
    const int32_t *indices = arrays[1].data;
    const int64_t *entries = arrays[3].data;
    int64_t size = arrays[3].length, words[BLOCK];
    Bits valid = bits_of(arrays[2]);
    REQUIRE(table->kind != TEXTS && has_bits(arrays[2], out.rows));
    for (int64_t row = 0; row < out.rows; row += BLOCK) {
        for (int64_t i = 0; i < BLOCK && row + i < out.rows; i++) {
            int64_t index = indices[row + i];
            index = is_set(valid, row + i) ? index : size - 1;
            REQUIRE(WITHIN(index, size));
            words[i] = entries[index];
        }
        if (!number_block(table, words, NULL, out, row)) return NO_MEMORY;
    }
    return table->count - out.known;
}

/* a table, two arrays of numbers that tables gave
 *
 * Szudzik's pairing makes one word of two. Two numbers below n give a word below n * n, so the
 * pairs of small numbers stay DIRECT, with no need to know their range beforehand. */
static int64_t number_pairs(const Array *arrays, int64_t unused) {
    NUMBERING_ARGUMENTS(arrays[1].length, 3);
    const uint64_t *left = arrays[1].data, *right = arrays[2].data;
    int64_t words[BLOCK];
    REQUIRE(table->kind != TEXTS && arrays[2].length >= out.rows);
    for (int64_t row = 0; row < out.rows; row += BLOCK) {
        for (int64_t i = 0; i < BLOCK && row + i < out.rows; i++) {
            uint64_t a = left[row + i], b = right[row + i], larger = a > b ? a : b;
            words[i] = (int64_t)(larger * larger + larger + a - b);
        }
        if (!number_block(table, words, NULL, out, row)) return NO_MEMORY;
    }
    return table->count - out.known;
}

static inline uint64_t text_home(uint64_t size, TextSlot key) {
    uint64_t rest = key.length > INLINE ? 0 : key.rest;
    return home((Table){NULL, size}, rotate(key.start * C1, 31) + rotate(rest * C2, 33));
}

static int make_room_for_texts(Numbering *table, int64_t coming) {
    uint64_t size = slots_for(table->count + coming);
    if (size <= table->size) return 1;
    TextSlot *old = table->slots, *slots = zeroed(size, sizeof *slots);
    if (!slots) return 0;
    for (uint64_t from = 0; from < table->size; from++) {
        if (!old[from].number) continue;
        uint64_t at = text_home(size, old[from]);
        while (slots[at].number) at = (at + 1) & (size - 1);
        slots[at] = old[from];
    }
    free(old);
    table->kind = TEXTS, table->slots = slots, table->size = size;
    return 1;
}

/* Copy a long text to the table, and note its place in the key. False if memory is short. */
static int keep_bytes(Numbering *table, const uint8_t *text, TextSlot *key) {
    if (table->bytes_used + key->length > table->bytes_room) {
        uint64_t room = 2 * table->bytes_room + key->length + 4096;
        uint8_t *bytes = realloc(table->bytes, (size_t)room);
        if (!bytes) return 0;
        table->bytes = bytes, table->bytes_room = room;
    }
    memcpy(table->bytes + (key->rest = table->bytes_used), text, key->length);
    table->bytes_used += key->length;
    return 1;
}

static inline int holds(const Numbering *table, TextSlot slot, TextSlot key, const uint8_t *text) {
    if (slot.start != key.start || slot.length != key.length) return 0;
    if (key.length <= INLINE) return slot.rest == key.rest;
    return !memcmp(table->bytes + slot.rest, text, key.length);
}

/* a table, texts, their validity. Tests give bits of the hashes to ignore, so that they collide. */
static int64_t number_texts(const Array *arrays, int64_t ignored_bits) {
    enum { RUN = 64 }; /* the slots of so many texts are fetched together */
    Texts texts = texts_of(arrays[1], arrays[2]);
    NUMBERING_ARGUMENTS(texts.count, 4);
    Bits valid = bits_of(arrays[3]);
    const uint8_t *end = texts.data + texts.size;
    REQUIRE((table->kind == EMPTY || table->kind == TEXTS) && has_bits(arrays[3], out.rows));
    for (int64_t first = 0; first < out.rows; first += RUN) {
        int64_t count = out.rows - first < RUN ? out.rows - first : RUN;
        if (!make_room_for_texts(table, count)) return NO_MEMORY;
        TextSlot *slots = table->slots, keys[RUN];
        uint64_t homes[RUN], size = table->size;
        for (int64_t i = 0; i < count; i++) {
            int64_t length = text_length(texts, first + i);
            REQUIRE(length >= 0);
            const uint8_t *text = texts.data + texts.offsets[first + i];
            keys[i] = (TextSlot){0, 0, (uint32_t)length, 0};
            if (length > INLINE) {
                keys[i].start = hash_text(text, length, end, 0).first & ~(uint64_t)ignored_bits;
            } else {
                keys[i].start = load(text, length, end);
                if (length > 8) keys[i].rest = load(text + 8, length - 8, end);
            }
            homes[i] = text_home(size, keys[i]);
            PREFETCH(slots, homes[i]);
            PREFETCH((const uint8_t *)slots, (homes[i] + 2) * sizeof *slots - 1); /* and the next */
        }
        for (int64_t i = 0; table->bytes_used > 8 * CACHED_WORDS && i < count; i++) {
            if (keys[i].length <= INLINE) continue;
            PREFETCH(table->bytes, slots[homes[i]].rest);
            PREFETCH(table->bytes, slots[homes[i]].rest + keys[i].length - 1);
        }
        for (int64_t i = 0, row = first; i < count; i++, row++) {
            if (!is_set(valid, row)) {
                out.ids[row] = id_of_null(table, out, row);
                continue;
            }
            const uint8_t *text = texts.data + texts.offsets[row];
            uint64_t at = homes[i];
            while (slots[at].number && !holds(table, slots[at], keys[i], text))
                at = (at + 1) & (size - 1);
            if (!slots[at].number) {
                if (keys[i].length > INLINE && !keep_bytes(table, text, &keys[i])) return NO_MEMORY;
                keys[i].number = (uint32_t)new_number(table, out, row);
                slots[at] = keys[i];
            }
            out.ids[row] = (int64_t)slots[at].number - 1;
        }
    }
    return table->count - out.known;
}

/* a table -> the bytes that it takes */
static int64_t table_size(const Array *arrays, int64_t unused) {
    const Numbering *table = arrays[0].data;
    const uint64_t slot[] = {0, sizeof(uint32_t), sizeof(Slot), sizeof(TextSlot)};
    return (int64_t)(table->size * slot[table->kind] + table->bytes_used);
}
