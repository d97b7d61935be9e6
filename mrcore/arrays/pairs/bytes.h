/* Bytes that grow as they are written, and a reader that never passes the end of its bytes.
 * A function that returns an int gives 0, or FAILED with an exception set. */

enum { FAILED = -1 };

typedef struct { uint8_t *data; size_t size, capacity; } Bytes;

/* Arrow's offsets have 31 bits. */
#define MOST_BYTES ((size_t)INT32_MAX)

static int grow(Bytes *bytes, size_t more) {
    if (more > MOST_BYTES - bytes->size) {
        PyErr_SetString(PyExc_OverflowError, "A key or a value takes more than 1 GB.");
        return FAILED;
    }
    size_t capacity = bytes->size + more;
    capacity += capacity / 2;
    if (capacity > MOST_BYTES) capacity = MOST_BYTES;
    uint8_t *data = realloc(bytes->data, capacity);
    if (!data) {
        PyErr_NoMemory();
        return FAILED;
    }
    bytes->data = data;
    bytes->capacity = capacity;
    return 0;
}

static inline int reserve(Bytes *bytes, size_t more) {
    return more > bytes->capacity - bytes->size ? grow(bytes, more) : 0;
}

static inline int put(Bytes *bytes, const void *data, size_t size) {
    if (reserve(bytes, size)) return FAILED;
    if (size) memcpy(bytes->data + bytes->size, data, size);
    bytes->size += size;
    return 0;
}

static inline int put_byte(Bytes *bytes, int byte) {
    uint8_t data = (uint8_t)byte;
    return put(bytes, &data, 1);
}

static inline int put_offset(Bytes *bytes, size_t offset) {
    int32_t data = (int32_t)offset;
    return put(bytes, &data, sizeof data);
}

static void release(Bytes *bytes) {
    free(bytes->data);
    *bytes = (Bytes){0};
}

/* A tuple of Python's bytes, or NULL if `failed`. Each part is freed as soon as it is copied. */
static PyObject *hand_over(Bytes **parts, int count, int failed) {
    PyObject *tuple = failed ? NULL : PyTuple_New(count);
    for (int i = 0; i < count; i++) {
        if (tuple) {
            PyObject *copy = PyBytes_FromStringAndSize((char *)parts[i]->data, parts[i]->size);
            if (!copy || PyTuple_SetItem(tuple, i, copy)) Py_CLEAR(tuple);
        }
        release(parts[i]);
    }
    return tuple;
}

typedef struct { const char *at, *end; } Reader;

static Reader reader_of(PyObject *bytes) {
    const char *data = PyBytes_AsString(bytes);
    return (Reader){data, data + PyBytes_Size(bytes)};
}

static void *corrupt(void) {
    PyErr_SetString(PyExc_ValueError, "The packed values are corrupt.");
    return NULL;
}

/* Where the next `size` bytes are, or NULL. */
static inline const char *skip(Reader *reader, size_t size) {
    if (size > (size_t)(reader->end - reader->at)) return corrupt();
    reader->at += size;
    return reader->at - size;
}

static inline int get(Reader *reader, void *into, size_t size) {
    const char *data = skip(reader, size);
    if (data) memcpy(into, data, size);
    return data ? 0 : FAILED;
}
