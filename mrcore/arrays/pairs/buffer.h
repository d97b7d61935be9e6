/* `Buffer`: a mapper's pairs. A hash table numbers the keys, and the values go into one log. */

/* A key and a run of its values. `size` is the bytes of the values. */
typedef struct { uint32_t code_start, code_size, count, size; } Row;

/* `row` counts from 1, so that a slot of zeros is free. */
typedef struct { uint32_t hash, row; } Slot;

/* What stands before each value in the log. */
typedef struct { uint32_t row, size; } Head;

enum { FIRST_SLOTS = 16, ROW_COST = 40 };

typedef struct {
    PyObject_HEAD
    PyObject *sort_code, *dumps;
    Py_ssize_t limit, run_limit;
    Bytes rows, codes, keys, key_ends, log;
    Slot *slots;
    size_t slot_count;
} Buffer;

static inline size_t row_count(const Buffer *buffer) { return buffer->rows.size / sizeof(Row); }

static inline Row *row_at(const Buffer *buffer, size_t row) { return (Row *)buffer->rows.data + row; }

/* Eight bytes of zeros must follow the code. */
static inline uint32_t hash_code(const uint8_t *code, size_t size) {
    uint64_t hash = 0, word;
    for (size_t at = 0; at < size; at += 8) {
        memcpy(&word, code + at, 8);
        hash = (hash ^ word) * UINT64_C(0x9E3779B97F4A7C15);
        hash ^= hash >> 32;
    }
    return (uint32_t)(hash * UINT64_C(0xD6E8FEB86659FD93) >> 32);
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

/* The slot of the code that was just written from `start` on, or the free slot where it belongs. */
static inline Slot *find_slot(Buffer *buffer, size_t start) {
    uint8_t *codes = buffer->codes.data;
    size_t size = buffer->codes.size - start, mask = buffer->slot_count - 1;
    memset(codes + start + size, 0, 8);
    uint32_t hash = hash_code(codes + start, size);
    for (size_t at = hash & mask;; at = (at + 1) & mask) {
        Slot *slot = &buffer->slots[at];
        if (!slot->row) {
            slot->hash = hash;
            return slot;
        }
        if (slot->hash != hash) continue;
        Row *row = row_at(buffer, slot->row - 1);
        if (row->code_size == size && !memcmp(codes + row->code_start, codes + start, size))
            return slot;
    }
}

/* If it fails, the buffer is as it was. */
static inline int add_pair(Buffer *buffer, PyObject *key, PyObject *value) {
    size_t code_start = buffer->codes.size, key_start = buffer->keys.size;
    size_t log_start = buffer->log.size;
    Head head = {0};
    if (2 * row_count(buffer) >= buffer->slot_count && double_slots(buffer)) return FAILED;
    if (put_code(&buffer->codes, key, buffer->sort_code) || reserve(&buffer->codes, 8)) goto undo;
    Slot *slot = find_slot(buffer, code_start);
    if (put(&buffer->log, &head, sizeof head) || pack(&buffer->log, value, buffer->dumps)) goto undo;

    if (slot->row && row_at(buffer, slot->row - 1)->size < (size_t)buffer->run_limit) {
        buffer->codes.size = code_start;
    } else {
        Row row = {(uint32_t)code_start, (uint32_t)(buffer->codes.size - code_start), 0, 0};
        if (reserve(&buffer->rows, sizeof row) || pack(&buffer->keys, key, buffer->dumps)
            || put_offset(&buffer->key_ends, buffer->keys.size))
            goto undo;
        put(&buffer->rows, &row, sizeof row);
        slot->row = (uint32_t)row_count(buffer);
    }
    head = (Head){slot->row - 1, (uint32_t)(buffer->log.size - log_start - sizeof head)};
    memcpy(buffer->log.data + log_start, &head, sizeof head);
    row_at(buffer, head.row)->count++;
    row_at(buffer, head.row)->size += head.size;
    return 0;

undo:
    buffer->codes.size = code_start;
    buffer->keys.size = key_start;
    buffer->log.size = log_start;
    return FAILED;
}

static PyObject *buffer_fill(Buffer *buffer, PyObject *pairs) {
    if (!PyIter_Check(pairs)) return PyErr_Format(PyExc_TypeError, "fill takes an iterator.");
    for (PyObject *pair; (pair = PyIter_Next(pairs));) {
        PyObject *value = PyTuple_GetItem(pair, 1);
        int failed = !value || add_pair(buffer, PyTuple_GetItem(pair, 0), value);
        Py_DECREF(pair);
        if (failed) return NULL;
        size_t size = buffer->codes.size + buffer->keys.size + buffer->log.size;
        if (size + ROW_COST * row_count(buffer) >= (size_t)buffer->limit) Py_RETURN_TRUE;
    }
    return PyErr_Occurred() ? NULL : Py_NewRef(Py_False);
}

/* Copy each value from the log to its row's place. A row's `size` must be where that begins. */
static void gather_values(Buffer *buffer, uint8_t *values) {
    Head head;
    for (size_t at = 0; at < buffer->log.size; at += sizeof head + head.size) {
        memcpy(&head, buffer->log.data + at, sizeof head);
        Row *row = row_at(buffer, head.row);
        const uint8_t *value = buffer->log.data + at + sizeof head;
        if (head.size == 1) values[row->size] = *value;
        else memcpy(values + row->size, value, head.size);
        row->size += head.size;
    }
}

static void forget_slots(Buffer *buffer) {
    free(buffer->slots);
    buffer->slots = NULL;
    buffer->slot_count = 0;
}

static PyObject *buffer_empty(Buffer *buffer, PyObject *unused) {
    forget_slots(buffer);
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
    release(&buffer->log);
    release(&buffer->rows);
    release(&buffer->key_ends);
    Bytes *parts[] = {&code_offsets,  &buffer->codes, &key_offsets, &buffer->keys,
                      &value_offsets, &values,        &counts};
    return hand_over(parts, 7, failed);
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
    Bytes *owned[] = {&buffer->rows, &buffer->codes, &buffer->keys, &buffer->key_ends, &buffer->log};
    for (size_t i = 0; i < sizeof owned / sizeof *owned; i++) release(owned[i]);
    forget_slots(buffer);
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
