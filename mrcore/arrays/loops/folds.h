/* Folds: each value updates the state of its group.
 *
 * All take group numbers, values, their validity and states. The caller fills the states first,
 * and may fold any number of arrays into them. */

#define FOLD_ARGUMENTS(Value, value_words, State, state_words) \
    const int64_t *ids = arrays[0].data; \
    const Value *values = arrays[1].data; \
    Bits valid = bits_of(arrays[2]); \
    State *states = arrays[3].data; \
    int64_t count = arrays[0].length, groups = arrays[3].length / (state_words); \
    REQUIRE(arrays[1].length >= count * (value_words) && has_bits(arrays[2], count))

/* In a fold's loop: with many groups, fetch a later value's state, which has so many words. */
#define LOOK_AHEAD(state_words) \
    if (groups * (state_words) > CACHED_WORDS && i + AHEAD < count) \
        PREFETCH((const uint64_t *)states, (uint64_t)ids[i + AHEAD] * (state_words))

/* All ones for a value and 0 for a null. Nulls come unpredictably, so a mask beats a branch. */
static inline uint64_t mask_of(Bits valid, int64_t i) { return -(uint64_t)is_set(valid, i); }

static inline double as_float(uint64_t bits) {
    double value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

static inline double or_zero(double value, uint64_t mask) {
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    return as_float(bits & mask);
}

/* Only the validity is read, so the values are empty. */
static int64_t count_values(const Array *arrays, int64_t unused) {
    FOLD_ARGUMENTS(int64_t, 0, int64_t, 1);
    (void)values;
    for (int64_t i = 0; i < count; i++) {
        REQUIRE(WITHIN(ids[i], groups));
        states[ids[i]] += is_set(valid, i);
    }
    return 0;
}

/* Add a signed integer of `width` words, the lowest first, to one of four. */
static void add_long(uint64_t *sum, const int64_t *value, int64_t width) {
    uint64_t carry = 0, sign = value[width - 1] < 0 ? UINT64_MAX : 0;
    for (int64_t at = 0; at < 4; at++) {
        uint64_t word = at < width ? (uint64_t)value[at] : sign, total = sum[at] + word;
        sum[at] = total + carry;
        carry = total < word || sum[at] < total;
    }
}

static inline int64_t add_integers_of(const Array *arrays, int64_t width) {
    FOLD_ARGUMENTS(int64_t, width, int64_t, 1);
    uint64_t *excess = arrays[4].data;
    for (int64_t i = 0; i < count; i++) {
        int64_t id = ids[i];
        REQUIRE(WITHIN(id, groups));
        LOOK_AHEAD(1);
        const int64_t *value = &values[i * width];
        uint64_t mask = mask_of(valid, i), low = (uint64_t)value[0] & mask;
        uint64_t before = (uint64_t)states[id], sum = before + low;
        uint64_t too_long = ((before ^ sum) & (low ^ sum)) >> 63;
        for (int64_t at = 1; at < width; at++)
            too_long |= ((uint64_t)value[at] & mask) + (low >> 63);
        if (too_long) {
            if (arrays[4].length < 4 * groups) return 0;
            add_long(&excess[4 * id], &states[id], 1);
            add_long(&excess[4 * id], value, width);
            sum = 0;
        }
        states[id] = (int64_t)sum;
    }
    return 1;
}

/* Exact sums of integers of 1, 2 or 4 words. What a state of one word cannot hold goes to a fifth
 * array, of four words a group. If that array is needed and is empty, the loop returns 0. */
static int64_t add_integers(const Array *arrays, int64_t width) {
    /* A constant width lets the compiler make a loop for each. */
    if (width == 1) return add_integers_of(arrays, 1);
    if (width == 2) return add_integers_of(arrays, 2);
    return width == 4 ? add_integers_of(arrays, 4) : OUT_OF_RANGE;
}

/* Knuth's two-sum: `state` is a sum, and all that rounding has taken from that sum. */
static inline void add_float(double *state, double value) {
    double sum = state[0] + value, added = sum - state[0];
    state[1] += (state[0] - (sum - added)) + (value - added);
    /* Without `volatile`, compilers store the two as one, and the next sum waits for the other. */
    *(volatile double *)state = sum;
}

static int64_t add_floats(const Array *arrays, int64_t unused) {
    FOLD_ARGUMENTS(double, 1, double, 2);
    for (int64_t i = 0; i < count; i++) {
        REQUIRE(WITHIN(ids[i], groups));
        LOOK_AHEAD(2);
        add_float(&states[2 * ids[i]], or_zero(values[i], mask_of(valid, i)));
    }
    return 0;
}

/* The least of each group or, if the number is 1, the greatest. */
static int64_t extreme_integers(const Array *arrays, int64_t greatest) {
    FOLD_ARGUMENTS(int64_t, 1, int64_t, 1);
    int64_t flip = greatest ? -1 : 0; /* flipping every bit reverses the order */
    for (int64_t i = 0; i < count; i++) {
        REQUIRE(WITHIN(ids[i], groups));
        LOOK_AHEAD(1);
        int64_t best = states[ids[i]], value = values[i];
        states[ids[i]] = (is_set(valid, i) & ((value ^ flip) < (best ^ flip))) ? value : best;
    }
    return 0;
}

/* NaN is above all numbers. Of equal values, the first stays. */
static int64_t extreme_floats(const Array *arrays, int64_t greatest) {
    FOLD_ARGUMENTS(double, 1, double, 1);
    for (int64_t i = 0; i < count; i++) {
        REQUIRE(WITHIN(ids[i], groups));
        LOOK_AHEAD(1);
        double best = states[ids[i]], value = values[i];
        double low = greatest ? best : value, high = greatest ? value : best;
        if (!(low >= high) && low == low && is_set(valid, i)) states[ids[i]] = value;
    }
    return 0;
}

/* `value - origin` as a float. Integers are subtracted first, so that they lose no digits. */
static inline double offset_of(uint64_t value, uint64_t origin, int64_t are_floats) {
    if (are_floats) return as_float(value) - as_float(origin);
    uint64_t gap = value - origin;
    if (((value ^ origin) & (value ^ gap)) >> 63) return (double)(int64_t)value - (int64_t)origin;
    return (double)(int64_t)gap;
}

/* `sum` is of the offsets from the origin, which is the group's first value. */
typedef struct { uint64_t origin; int64_t count; double sum[2]; } Center;

/* The first pass for moments, over floats or, if the number is 0, integers. */
static int64_t add_offsets(const Array *arrays, int64_t are_floats) {
    FOLD_ARGUMENTS(uint64_t, 1, Center, 4);
    for (int64_t i = 0; i < count; i++) {
        REQUIRE(WITHIN(ids[i], groups));
        LOOK_AHEAD(4);
        Center *state = &states[ids[i]];
        if (!state->count) state->origin = values[i];
        state->count += is_set(valid, i);
        double offset = offset_of(values[i], state->origin, are_floats);
        add_float(state->sum, or_zero(offset, mask_of(valid, i)));
    }
    return 0;
}

/* A group's mean, as an offset from its origin. */
typedef struct { uint64_t origin; double offset; } Mean;

/* The second pass: sums of the squares of the deviations from `Mean`s, which are a fifth array.
 *
 * If the next two arrays are not empty, they are a second field's values and means, and a state is
 * three sums: xx, xy and yy. The number has a bit for each field that is of floats. */
static int64_t add_products(const Array *arrays, int64_t are_floats) {
    int has_y = arrays[6].length > 0;
    FOLD_ARGUMENTS(uint64_t, 1, double, has_y ? 6 : 2);
    const Mean *x_means = arrays[4].data, *y_means = arrays[6].data;
    const uint64_t *y_values = arrays[5].data;
    REQUIRE(arrays[4].length >= 2 * groups);
    REQUIRE(!has_y || (arrays[5].length >= count && arrays[6].length >= 2 * groups));
    for (int64_t i = 0; i < count; i++) {
        int64_t id = ids[i];
        REQUIRE(WITHIN(id, groups));
        double x = offset_of(values[i], x_means[id].origin, are_floats & 1) - x_means[id].offset;
        x = or_zero(x, mask_of(valid, i));
        if (!has_y) {
            add_float(&states[2 * id], x * x);
            continue;
        }
        double y = offset_of(y_values[i], y_means[id].origin, are_floats & 2) - y_means[id].offset;
        y = or_zero(y, mask_of(valid, i));
        add_float(&states[6 * id], x * x);
        add_float(&states[6 * id + 2], x * y);
        add_float(&states[6 * id + 4], y * y);
    }
    return 0;
}

/* A state is a heap of the group's k least values, with the greatest of them first. */
static int64_t keep_least(const Array *arrays, int64_t k) {
    REQUIRE(k > 0);
    FOLD_ARGUMENTS(uint64_t, 1, uint64_t, k);
    for (int64_t i = 0; i < count; i++) {
        REQUIRE(WITHIN(ids[i], groups));
        if (i + AHEAD < count) PREFETCH(states, (uint64_t)ids[i + AHEAD] * (uint64_t)k);
        uint64_t *heap = &states[ids[i] * k];
        if (values[i] >= heap[0] || !is_set(valid, i)) continue;
        int64_t at = 0;
        for (int64_t child = 1; child < k; at = child, child = 2 * at + 1) {
            if (child + 1 < k && heap[child + 1] > heap[child]) child++;
            if (heap[child] <= values[i]) break;
            heap[at] = heap[child];
        }
        heap[at] = values[i];
    }
    return 0;
}
