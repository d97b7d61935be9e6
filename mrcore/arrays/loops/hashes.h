/* Austin Appleby's MurmurHash3 (x64, 128 bits), of each item of a column.
 *
 * The output has the first half of every hash and then, if it has room, the second. */

static const uint64_t C1 = 0x87C37B91114253D5, C2 = 0x4CF5AD432745937F;

static inline uint64_t rotate(uint64_t word, int by) { return word << by | word >> (64 - by); }
static inline uint64_t mix_first(uint64_t word) { return rotate(word * C1, 31) * C2; }
static inline uint64_t mix_second(uint64_t word) { return rotate(word * C2, 33) * C1; }

static inline uint64_t avalanche(uint64_t word) {
    word = (word ^ word >> 33) * 0xFF51AFD7ED558CCD;
    word = (word ^ word >> 33) * 0xC4CEB9FE1A85EC53;
    return word ^ word >> 33;
}

typedef struct { uint64_t first, second; } Hash;

static inline Hash finish(uint64_t first, uint64_t second, int64_t length) {
    first ^= (uint64_t)length;
    second ^= (uint64_t)length;
    first += second;
    second = avalanche(second + first);
    first = avalanche(first) + second;
    return (Hash){first, first + second};
}

/* It reads nothing at or after `end`. */
static inline Hash hash_text(const uint8_t *at, int64_t length, const uint8_t *end, uint64_t seed) {
    uint64_t first = seed, second = seed, block[2];
    int64_t left = length;
    for (; left >= 16; at += 16, left -= 16) {
        memcpy(block, at, 16);
        first = (rotate(first ^ mix_first(block[0]), 27) + second) * 5 + 0x52DCE729;
        second = (rotate(second ^ mix_second(block[1]), 31) + first) * 5 + 0x38495AB5;
    }
    first ^= mix_first(load(at, left, end));
    if (left > 8) second ^= mix_second(load(at + 8, left - 8, end));
    return finish(first, second, length);
}

static inline void store_hash(Hash hash, Array out, int64_t i, int64_t count) {
    uint64_t *hashes = out.data;
    hashes[i] = hash.first;
    if (out.length >= 2 * count) hashes[count + i] = hash.second;
}

/* words -> hashes */
static int64_t hash_words(const Array *arrays, int64_t seed) {
    const uint64_t *words = arrays[0].data;
    int64_t count = arrays[0].length;
    Array out = arrays[1];
    REQUIRE(out.length >= count);
    for (int64_t i = 0; i < count; i++)
        store_hash(finish((uint64_t)seed ^ mix_first(words[i]), (uint64_t)seed, 8), out, i, count);
    return 0;
}

/* offsets, data -> hashes */
static int64_t hash_texts(const Array *arrays, int64_t seed) {
    Texts texts = texts_of(arrays[0], arrays[1]);
    Array out = arrays[2];
    REQUIRE(out.length >= texts.count);
    for (int64_t i = 0; i < texts.count; i++) {
        int64_t length = text_length(texts, i);
        REQUIRE(length >= 0);
        const uint8_t *text = texts.data + texts.offsets[i], *end = texts.data + texts.size;
        store_hash(hash_text(text, length, end, (uint64_t)seed), out, i, texts.count);
    }
    return 0;
}

/* The hashes of a key's next field -> those of its fields so far, which are updated. */
static int64_t add_hashes(const Array *arrays, int64_t unused) {
    const uint64_t *next = arrays[0].data;
    uint64_t *hashes = arrays[1].data;
    int64_t count = arrays[0].length;
    REQUIRE(arrays[1].length >= count);
    for (int64_t i = 0; i < count; i++) hashes[i] = avalanche(31 * hashes[i]) + next[i];
    return 0;
}
