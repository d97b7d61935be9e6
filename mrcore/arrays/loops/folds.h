/* Folds: each value updates the state of its group. All take group numbers, values and states. */

#define FOLD_ARGUMENTS(Value) \
    const int64_t *ids = arrays[0].data; \
    const Value *values = arrays[1].data; \
    Value *states = arrays[2].data; \
    int64_t count = arrays[0].length; \
    REQUIRE(arrays[1].length >= count)

/* The sums wrap. */
static int64_t add_integers(const Array *arrays, int64_t unused) {
    FOLD_ARGUMENTS(uint64_t);
    int64_t groups = arrays[2].length;
    for (int64_t i = 0; i < count; i++) {
        REQUIRE(WITHIN(ids[i], groups));
        states[ids[i]] += values[i];
    }
    return 0;
}

/* A state is two floats: the sum, and all that rounding took from it (Knuth's two-sum). */
static int64_t add_floats(const Array *arrays, int64_t unused) {
    FOLD_ARGUMENTS(double);
    int64_t groups = arrays[2].length / 2;
    for (int64_t i = 0; i < count; i++) {
        REQUIRE(WITHIN(ids[i], groups));
        double *state = &states[2 * ids[i]];
        double sum = state[0] + values[i], added = sum - state[0];
        state[1] += (state[0] - (sum - added)) + (values[i] - added);
        state[0] = sum;
    }
    return 0;
}

static int64_t least(const Array *arrays, int64_t unused) {
    FOLD_ARGUMENTS(int64_t);
    int64_t groups = arrays[2].length;
    for (int64_t i = 0; i < count; i++) {
        REQUIRE(WITHIN(ids[i], groups));
        states[ids[i]] = values[i] < states[ids[i]] ? values[i] : states[ids[i]];
    }
    return 0;
}

/* A state is a heap of the group's k least values, with the greatest of them first. */
static int64_t keep_least(const Array *arrays, int64_t k) {
    FOLD_ARGUMENTS(uint64_t);
    REQUIRE(k > 0);
    int64_t groups = arrays[2].length / k;
    for (int64_t i = 0; i < count; i++) {
        REQUIRE(WITHIN(ids[i], groups));
        if (i + AHEAD < count) PREFETCH(states, (uint64_t)ids[i + AHEAD] * (uint64_t)k);
        uint64_t *heap = &states[ids[i] * k];
        if (values[i] >= heap[0]) continue;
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
