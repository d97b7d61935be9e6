/* `Buffer`: a mapper's pairs. A hash table numbers the keys, and the values go into one log.
 *
 * A large table is slow to reach, so keys wait to be looked up a few dozen at a time. The memory
 * that they need is then fetched for all of them at once.
 *
 * A mapper that counts yields the same small value every time. For as long as that lasts, the rows'
 * counts say it all, and the log stays empty. */

/* A key and a run of its values. `size` is the bytes of the values. The first block of the key's
 * code is repeated here, so that a short key is compared without a further fetch. */
typedef struct { Block block; uint32_t code_start, code_size, count, size; } Row;

/* `row` counts from 1, so that a slot of zeros is free. */
typedef struct { uint32_t hash, row; } Slot;

/* What stands before each value in the log. */
typedef struct { uint32_t row, size; } Head;

/* A pair whose value is in the log, and whose key is yet to be looked up. */
typedef struct { PyObject *key; uint32_t hash, code_start, code_size, log_start, size; } Waiting;

enum { MOST_WAITING = 32, FIRST_SLOTS = 4 * MOST_WAITING, ROW_COST = 56 };

typedef struct {
    PyObject_HEAD
    PyObject *sort_code, *dumps;
    Py_ssize_t limit, run_limit;
    Bytes rows, codes, keys, key_ends, log;
    Slot *slots;
    size_t slot_count;
    Waiting waiting[MOST_WAITING];
    Bytes waiting_codes;
    int waiting_count;
    PyObject *only_value; /* or NULL, once values go into the log */
    uint8_t only_value_packed;
    size_t unlogged; /* how many values are not in the log */
} Buffer;

static inline size_t row_count(const Buffer *buffer) { return buffer->rows.size / sizeof(Row); }

static inline Row *row_at(const Buffer *buffer, size_t row) { return (Row *)buffer->rows.data + row; }

/* The room for a block must follow each code. */
static inline uint32_t hash_code(const uint8_t *code, size_t size) {
    uint64_t hash = 0;
    for (size_t at = 0; at < size; at += BLOCK) {
        Block block = block_at(code + at, size - at);
        hash = mixed(mixed(hash ^ block.low) ^ block.high);
    }
    return (uint32_t)(hash >> 32);
}

static inline int has_code(const Buffer *buffer, const Row *row, const uint8_t *code, size_t size) {
    Block block = block_at(code, size);
    if ((row->block.low ^ block.low) | (row->block.high ^ block.high) | (row->code_size ^ size))
        return 0;
    return size <= BLOCK || !memcmp(buffer->codes.data + row->code_start, code, size);
}

static int double_slots(Buffer *buffer) {
    size_t count = buffer->slot_count ? 2 * buffer->slot_count : FIRST_SLOTS;
    Slot *slots = calloc(count, sizeof(Slot));
    if (!slots) {
        PyErr_NoMemory();
        return FAILED;
    }
    for (size_t old = 0; old < buffer->slot_count; old++) {
        if (!buffer->slots[old].row) continue;
        size_t at = buffer->slots[old].hash & (count - 1);
        while (slots[at].row) at = (at + 1) & (count - 1);
        slots[at] = buffer->slots[old];
    }
    free(buffer->slots);
    buffer->slots = slots;
    buffer->slot_count = count;
    return 0;
}

/* The slot of a waiting key, or the free slot where the key belongs. */
static inline Slot *find_slot(Buffer *buffer, const Waiting *pair) {
    const uint8_t *code = buffer->waiting_codes.data + pair->code_start;
    size_t mask = buffer->slot_count - 1;
    for (size_t at = pair->hash & mask;; at = (at + 1) & mask) {
        Slot *slot = &buffer->slots[at];
        if (!slot->row) return slot;
        if (slot->hash != pair->hash) continue;
        if (has_code(buffer, row_at(buffer, slot->row - 1), code, pair->code_size)) return slot;
    }
}

static int add_row(Buffer *buffer, const Waiting *pair) {
    const uint8_t *code = buffer->waiting_codes.data + pair->code_start;
    Row row = {block_at(code, pair->code_size), (uint32_t)buffer->codes.size, pair->code_size, 0, 0};
    return pack(&buffer->keys, pair->key, buffer->dumps)
        || put_offset(&buffer->key_ends, buffer->keys.size)
        || put(&buffer->codes, code, pair->code_size) || put(&buffer->rows, &row, sizeof row);
}

static inline int place_pair(Buffer *buffer, const Waiting *pair) {
    Slot *slot = find_slot(buffer, pair);
    if (!slot->row || row_at(buffer, slot->row - 1)->size >= (size_t)buffer->run_limit) {
        if (add_row(buffer, pair)) return FAILED;
        *slot = (Slot){pair->hash, (uint32_t)row_count(buffer)};
    }
    Head head = {slot->row - 1, pair->size};
    if (!buffer->only_value) memcpy(buffer->log.data + pair->log_start, &head, sizeof head);
    row_at(buffer, head.row)->count++;
    row_at(buffer, head.row)->size += head.size;
    return 0;
}

static int place_waiting(Buffer *buffer) {
    int count = buffer->waiting_count;
    size_t mask = buffer->slot_count - 1;
    for (int i = 0; i < count; i++) {
        Waiting *pair = &buffer->waiting[i];
        pair->hash = hash_code(buffer->waiting_codes.data + pair->code_start, pair->code_size);
        PREFETCH(buffer->slots, pair->hash & mask);
    }
    for (int i = 0; i < count; i++)
        PREFETCH(row_at(buffer, 0), buffer->slots[buffer->waiting[i].hash & mask].row - 1);
    int status = 0;
    for (int i = 0; i < count; i++) {
        if (!status) status = place_pair(buffer, &buffer->waiting[i]);
        Py_DECREF(buffer->waiting[i].key);
    }
    buffer->waiting_count = 0;
    buffer->waiting_codes.size = 0;
    return status;
}

/* Another value has come, so write those that the log has been spared. */
static int catch_up_log(Buffer *buffer) {
    if (place_waiting(buffer)) return FAILED;
    for (uint32_t row = 0; row < row_count(buffer); row++) {
        Head head = {row, 1};
        for (uint32_t i = 0; i < row_at(buffer, row)->count; i++)
            if (put(&buffer->log, &head, sizeof head)
                || put_byte(&buffer->log, buffer->only_value_packed))
                return FAILED;
    }
    Py_CLEAR(buffer->only_value);
    buffer->unlogged = 0;
    return 0;
}

static inline int add_pair(Buffer *buffer, PyObject *key, PyObject *value) {
    if (buffer->only_value && value != buffer->only_value && catch_up_log(buffer)) return FAILED;
    if (2 * (row_count(buffer) + MOST_WAITING) > buffer->slot_count && double_slots(buffer))
        return FAILED;
    Bytes *codes = &buffer->waiting_codes, *log = &buffer->log;
    size_t code_start = codes->size, log_start = log->size, size = 1;
    if (put_code(codes, key, buffer->sort_code) || reserve(codes, BLOCK)) return FAILED;
    if (!buffer->only_value) {
        Head head = {0};
        if (put(log, &head, sizeof head) || pack(log, value, buffer->dumps)) return FAILED;
        size = log->size - log_start - sizeof head;
        if (!log_start && size == 1) { /* None, a flag or a small integer, which cannot change */
            buffer->only_value = Py_NewRef(value);
            buffer->only_value_packed = log->data[sizeof head];
            log->size = 0;
        }
    }
    buffer->unlogged += buffer->only_value != NULL;
    buffer->waiting[buffer->waiting_count++] = (Waiting){
        .key = Py_NewRef(key),
        .code_start = (uint32_t)code_start,
        .code_size = (uint32_t)(codes->size - code_start),
        .log_start = (uint32_t)log_start,
        .size = (uint32_t)size,
    };
    return 0;
}

/* Whether the buffer is full, if each of the keys that wait should turn out to be new.
 * A key that is not pickled packs into at most twice the size of its code. */
static inline int may_be_full(const Buffer *buffer) {
    size_t log_size = buffer->log.size + buffer->unlogged * (sizeof(Head) + 1);
    size_t size = buffer->codes.size + buffer->keys.size + log_size;
    size_t rows = row_count(buffer) + buffer->waiting_count;
    return size + 3 * buffer->waiting_codes.size + ROW_COST * rows >= (size_t)buffer->limit;
}

static void clear_buffer(Buffer *buffer) {
    Bytes *owned[] = {&buffer->rows,     &buffer->codes, &buffer->keys,
                      &buffer->key_ends, &buffer->log,   &buffer->waiting_codes};
    for (size_t i = 0; i < sizeof owned / sizeof *owned; i++) release(owned[i]);
    while (buffer->waiting_count) Py_DECREF(buffer->waiting[--buffer->waiting_count].key);
    free(buffer->slots);
    buffer->slots = NULL;
    buffer->slot_count = buffer->unlogged = 0;
    Py_CLEAR(buffer->only_value);
}

/* After an exception the buffer is empty. */
static PyObject *buffer_fill(Buffer *buffer, PyObject *pairs) {
    if (!PyIter_Check(pairs)) return PyErr_Format(PyExc_TypeError, "fill takes an iterator.");
    int failed = 0, is_full = 0;
    for (PyObject *pair; !failed && !is_full && (pair = PyIter_Next(pairs));) {
        PyObject *value = PyTuple_GetItem(pair, 1);
        failed = !value || add_pair(buffer, PyTuple_GetItem(pair, 0), value);
        Py_DECREF(pair);
        if (!failed && (buffer->waiting_count == MOST_WAITING || may_be_full(buffer))) {
            failed = place_waiting(buffer);
            is_full = may_be_full(buffer);
        }
    }
    if (!PyErr_Occurred() && !place_waiting(buffer)) return PyBool_FromLong(is_full);
    clear_buffer(buffer);
    return NULL;
}

/* Copy each value from the log to its row's place. A row's `size` must be where that begins. */
static void gather_values(Buffer *buffer, uint8_t *values) {
    Head head;
    if (buffer->unlogged) memset(values, buffer->only_value_packed, buffer->unlogged);
    for (size_t at = 0; at < buffer->log.size; at += sizeof head + head.size) {
        memcpy(&head, buffer->log.data + at, sizeof head);
        Row *row = row_at(buffer, head.row);
        const uint8_t *value = buffer->log.data + at + sizeof head;
        copy_short(values + row->size, value, head.size);
        row->size += head.size;
    }
}

static PyObject *buffer_empty(Buffer *buffer, PyObject *unused) {
    Bytes code_offsets = {0}, key_offsets = {0}, value_offsets = {0}, values = {0}, counts = {0};
    size_t total = 0;
    int failed = 0;
    for (size_t i = 0; !failed && i < row_count(buffer); i++) {
        Row *row = row_at(buffer, i);
        failed = put_offset(&code_offsets, row->code_start) || put_offset(&value_offsets, total)
            || put_offset(&counts, row->count);
        total += row->size;
        row->size = (uint32_t)(total - row->size);
    }
    failed = failed || put_offset(&code_offsets, buffer->codes.size)
        || put_offset(&value_offsets, total) || put_offset(&key_offsets, 0)
        || put(&key_offsets, buffer->key_ends.data, buffer->key_ends.size)
        || reserve(&values, total);
    if (!failed) {
        gather_values(buffer, values.data);
        values.size = total;
    }
    Bytes *parts[] = {&code_offsets,  &buffer->codes, &key_offsets, &buffer->keys,
                      &value_offsets, &values,        &counts};
    PyObject *columns = hand_over(parts, 7, failed);
    clear_buffer(buffer);
    return columns;
}

static PyObject *buffer_new(PyTypeObject *class, PyObject *arguments, PyObject *keywords) {
    PyObject *sort_code, *dumps;
    Py_ssize_t limit, run_limit;
    if (!PyArg_ParseTuple(arguments, "nnOO", &limit, &run_limit, &sort_code, &dumps)) return NULL;
    Buffer *buffer = (Buffer *)PyType_GenericAlloc(class, 0);
    if (!buffer) return NULL;
    buffer->limit = limit;
    buffer->run_limit = run_limit;
    buffer->sort_code = Py_NewRef(sort_code);
    buffer->dumps = Py_NewRef(dumps);
    return (PyObject *)buffer;
}

static void buffer_free(Buffer *buffer) {
    clear_buffer(buffer);
    Py_DECREF(buffer->sort_code);
    Py_DECREF(buffer->dumps);
    free_object((PyObject *)buffer);
}

static PyMethodDef buffer_methods[] = {
    {"fill", (PyCFunction)buffer_fill, METH_O, NULL},
    {"empty", (PyCFunction)buffer_empty, METH_NOARGS, NULL},
    {0},
};

static PyType_Slot buffer_slots[] = {
    {Py_tp_new, buffer_new}, {Py_tp_dealloc, buffer_free}, {Py_tp_methods, buffer_methods}, {0},
};

static PyType_Spec buffer_spec = {
    "mrcore.Buffer", sizeof(Buffer), 0, Py_TPFLAGS_DEFAULT, buffer_slots,
};
