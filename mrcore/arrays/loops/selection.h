/* Selection: the values at some ranks of each group, in linear time and with no sort. */

/* It stands for `count` equal values. */
typedef struct { int64_t word, count; } Item;

/* Negative floats sort backwards as integers, so all their bits but the sign are flipped. */
static inline int64_t in_order(int64_t bits) { return bits < 0 ? bits ^ INT64_MAX : bits; }

/* floats -> words that sort as they do, with one zero, and one NaN that is above all numbers */
static int64_t float_words(const Array *arrays, int64_t unused) {
    const int64_t *floats = arrays[0].data;
    int64_t *words = arrays[1].data, count = arrays[0].length;
    REQUIRE(arrays[1].length >= count);
    for (int64_t i = 0; i < count; i++) {
        int64_t size = floats[i] & INT64_MAX, word = size ? in_order(floats[i]) : 0;
        words[i] = size > 0x7FF0000000000000 ? 0x7FF8000000000000 : word;
    }
    return 0;
}

/* group numbers, values, their counts, each group's next place -> the items, group by group
 *
 * The values are floats if the number is 1, and else integers. */
static int64_t place_items(const Array *arrays, int64_t are_floats) {
    const int64_t *ids = arrays[0].data, *words = arrays[1].data, *counts = arrays[2].data;
    int64_t *next = arrays[3].data, length = arrays[0].length, groups = arrays[3].length;
    Item *items = arrays[4].data;
    int64_t room = arrays[4].length / 2;
    REQUIRE(arrays[1].length >= length && arrays[2].length >= length);
    for (int64_t i = 0; i < length; i++) {
        REQUIRE(WITHIN(ids[i], groups) && WITHIN(next[ids[i]], room));
        if (i + AHEAD < length && WITHIN(ids[i + AHEAD], groups))
            PREFETCH(items, next[ids[i + AHEAD]]);
        int64_t word = words[i];
        if (are_floats) /* any NaN is above all numbers */
            word = (word & INT64_MAX) > 0x7FF0000000000000 ? 0x7FF8000000000000 : in_order(word);
        items[next[ids[i]]++] = (Item){word, counts[i]};
    }
    return 0;
}

/* Move the items whose words are at most `limit` to the front, and return how many those are.
 * The comparisons are unpredictable, so every item is moved, and only the sums depend on them. */
static inline int64_t move_up_to(Item *items, int64_t length, int64_t limit, int64_t *values) {
    int64_t front = 0, count = 0;
    for (int64_t i = 0; i < length; i++) {
        Item item = items[i];
        items[i] = items[front];
        items[front] = item;
        front += item.word <= limit;
        count += item.count & -(int64_t)(item.word <= limit);
    }
    *values = count;
    return front;
}

/* The middle one of three words that are drawn at random. */
static inline int64_t draw_pivot(uint64_t *random, const Item *items, int64_t length) {
    int64_t words[3];
    for (int at = 0; at < 3; at++) {
        *random = *random * 6364136223846793005 + 1442695040888963407;
        words[at] = items[((*random >> 32) * (uint64_t)length) >> 32].word;
    }
    int64_t low = words[0] < words[1] ? words[0] : words[1];
    int64_t high = words[0] < words[1] ? words[1] : words[0];
    return words[2] < low ? low : words[2] > high ? high : words[2];
}

/* Hoare's quickselect, for several rising ranks at once. `passed` values come before the items.
 * Each rank is replaced with its word. */
static void select_in(uint64_t *random, Item *items, int64_t length, int64_t passed,
                      int64_t *ranks, int64_t wanted) {
    while (wanted && length > 1) {
        int64_t pivot = draw_pivot(random, items, length), values, early = 0;
        int64_t front = move_up_to(items, length, pivot, &values);
        if (front == length)
            front = pivot == INT64_MIN ? 0 : move_up_to(items, length, pivot - 1, &values);
        if (!front) break; /* the items are all equal */
        while (early < wanted && ranks[early] < passed + values) early++;
        if (early == wanted) {
            length = front;
            continue;
        }
        select_in(random, items, front, passed, ranks, early);
        items += front, length -= front, passed += values;
        ranks += early, wanted -= early;
    }
    while (wanted--) ranks[wanted] = items[0].word;
}

/* the items, where each group ends, as many rising ranks for each -> the values in their place */
static int64_t select_ranks(const Array *arrays, int64_t are_floats) {
    Item *items = arrays[0].data;
    const int64_t *ends = arrays[1].data;
    int64_t *ranks = arrays[2].data, length = arrays[0].length / 2, groups = arrays[1].length;
    int64_t wanted = groups ? arrays[2].length / groups : 0, start = 0;
    uint64_t random = 0;
    REQUIRE(length < INT32_MAX);
    for (int64_t group = 0; group < groups; start = ends[group++], ranks += wanted) {
        REQUIRE(start <= ends[group] && ends[group] <= length);
        if (start == ends[group]) continue;
        select_in(&random, items + start, ends[group] - start, 0, ranks, wanted);
        for (int64_t at = 0; are_floats && at < wanted; at++) ranks[at] = in_order(ranks[at]);
    }
    return 0;
}
