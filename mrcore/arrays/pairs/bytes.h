/* Bytes that grow as they are written, and a reader that never passes the end of its bytes.
 * A function that returns an int gives 0, or FAILED with an exception set. */

enum { FAILED = -1 };

/* The bytes are kept in a bytearray, so that Arrow can have them without a copy. */
typedef struct { PyObject *owner; uint8_t *data; size_t size, capacity; } Bytes;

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
    if (!bytes->owner && !(bytes->owner = PyByteArray_FromStringAndSize(NULL, 0))) return FAILED;
    if (PyByteArray_Resize(bytes->owner, capacity)) return FAILED;
    bytes->data = (uint8_t *)PyByteArray_AsString(bytes->owner);
    bytes->capacity = capacity;
    return 0;
}

static inline int reserve(Bytes *bytes, size_t more) {
    return more > bytes->capacity - bytes->size ? grow(bytes, more) : 0;
}

/* As `memcpy`, whose call takes longer than copying a word or two. */
static inline void copy_short(uint8_t *to, const void *from, size_t size) {
    const uint8_t *bytes = from;
    if (size > 16) {
        memcpy(to, bytes, size);
    } else if (size >= 4) { /* four pieces, which overlap as much as they need to */
        size_t second = size / 8 * 4, last = size - 4;
        memcpy(to, bytes, 4);
        memcpy(to + second, bytes + second, 4);
        memcpy(to + last - second, bytes + last - second, 4);
        memcpy(to + last, bytes + last, 4);
    } else if (size) {
        to[0] = bytes[0];
        to[size / 2] = bytes[size / 2];
        to[size - 1] = bytes[size - 1];
    }
}

static inline int put(Bytes *bytes, const void *data, size_t size) {
    if (reserve(bytes, size)) return FAILED;
    if (size) copy_short(bytes->data + bytes->size, data, size);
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
    Py_XDECREF(bytes->owner);
    *bytes = (Bytes){0};
}

/* The bytes as a bytearray. None are left behind. */
static PyObject *as_bytearray(Bytes *bytes) {
    PyObject *array = bytes->owner ? bytes->owner : PyByteArray_FromStringAndSize(NULL, 0);
    if (array && PyByteArray_Resize(array, bytes->size)) Py_CLEAR(array);
    *bytes = (Bytes){0};
    return array;
}

/* A tuple of bytearrays, or NULL if `failed`. Either way the parts are left empty. */
static PyObject *hand_over(Bytes **parts, int count, int failed) {
    PyObject *tuple = failed ? NULL : PyTuple_New(count);
    for (int i = 0; i < count; i++) {
        PyObject *array = tuple ? as_bytearray(parts[i]) : NULL;
        if (!array || PyTuple_SetItem(tuple, i, array)) Py_CLEAR(tuple);
        release(parts[i]);
    }
    return tuple;
}

static inline uint64_t word_at(const uint8_t *bytes) {
    uint64_t word;
    memcpy(&word, bytes, 8);
    return word;
}

/* Keys are read in blocks of two words, so that short ones of any length take the same branches. */
enum { BLOCK = 16 };
typedef struct { uint64_t low, high; } Block;

/* With zeros in place of all that lies beyond `size` bytes. */
static inline Block block_at(const uint8_t *bytes, size_t size) {
    static const uint64_t ones_then_zeros[] = {UINT64_MAX, UINT64_MAX, 0, 0};
    const uint8_t *mask = (const uint8_t *)ones_then_zeros + BLOCK - (size < BLOCK ? size : BLOCK);
    return (Block){word_at(bytes) & word_at(mask), word_at(bytes + 8) & word_at(mask + 8)};
}

static inline uint64_t mixed(uint64_t word) {
    word *= UINT64_C(0x9E3779B97F4A7C15);
    return word ^ word >> 32;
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
