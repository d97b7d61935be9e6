/* A scanner's state: its columns, and the buffers that they grow in. */

#ifndef GROWTH
#define GROWTH 2 /* the fuzzer sets 1, so that spare room hides no overrun */
#endif

enum { TEXT, WORD, INT, BOOL, TIME, LIST, PLACE }; /* as in twin.py */
enum { DECODE, FIND_NAMES, FIND_TYPES };
enum { MAX_FIELDS = 4096, BUCKETS = 1024 };

typedef struct { byte *data; size_t size, room; } Buffer;
typedef struct { cursor name, name_end, value, value_end; } Attribute;

typedef struct Column {
    struct Column *next; /* in its bucket */
    int kind, types, seen;
    const Attribute *attribute; /* in this row, if seen */
    Py_ssize_t nulls;
    Buffer name, valid, values, items, text; /* for text and lists, `values` holds offsets */
} Column;

typedef struct {
    PyObject_HEAD
    int mode, count;
    bool out_of_memory;
    Py_ssize_t rows;
    int64_t lone_surrogates;
    Buffer row, faults;
    Column *buckets[BUCKETS], *columns[MAX_FIELDS + 1];
    Attribute attributes[MAX_FIELDS];
} Scanner;

/* Buffers and columns */

static bool grow(Scanner *s, Buffer *b, size_t more) {
    size_t room = (b->size + more) * GROWTH;
    byte *data = room < INT32_MAX ? realloc(b->data, room) : NULL; /* offsets have 32 bits */
    if (!data) {
        s->out_of_memory = true;
        return false;
    }
    b->data = data;
    b->room = room;
    return true;
}

static inline bool reserve(Scanner *s, Buffer *b, size_t more) {
    return b->room - b->size >= more || grow(s, b, more);
}

static inline void append(Scanner *s, Buffer *b, const void *data, size_t size) {
    if (!size || !reserve(s, b, size)) return;
    memcpy(b->data + b->size, data, size);
    b->size += size;
}

static inline void append_offset(Scanner *s, Buffer *b, size_t offset) {
    append(s, b, &(int32_t){(int32_t)offset}, 4);
}

static inline void append_bit(Scanner *s, Buffer *b, bool bit) {
    if (s->rows % 8 == 0) append(s, b, "", 1);
    if (b->size) b->data[b->size - 1] |= bit << s->rows % 8;
}

static void clear(Scanner *s, Column *c) {
    c->nulls = c->valid.size = c->values.size = c->items.size = c->text.size = 0;
    if (c->kind == TEXT || c->kind == WORD || c->kind == LIST) append_offset(s, &c->values, 0);
    if (c->kind == LIST) append_offset(s, &c->items, 0);
}

static inline Column **bucket(Scanner *s, cursor name, size_t size) {
    size_t hash = size ? size * 131 + name[0] * 31 + name[size / 2] * 7 + name[size - 1] * 17 : 0;
    return &s->buckets[hash % BUCKETS];
}

/* Every attribute comes here, so short names are compared without a call. */
static inline Column *find_column(Scanner *s, const Attribute *a) {
    size_t size = a->name_end - a->name;
    for (Column *c = *bucket(s, a->name, size); c; c = c->next) {
        if (c->name.size != size) continue;
        cursor x = c->name.data, y = a->name;
        if (size < 8 || size > 16 ? same(x, y, size)
                                  : !memcmp(x, y, 8) && !memcmp(x + size - 8, y + size - 8, 8))
            return c;
    }
    return NULL;
}

/* There is room for one column too many, by which the caller knows that the limit is passed. */
static Column *add_column(Scanner *s, cursor name, size_t size, int kind) {
    if (s->count > MAX_FIELDS) return NULL;
    Column *c = calloc(1, sizeof *c), **first = bucket(s, name, size);
    if (!c) {
        s->out_of_memory = true;
        return NULL;
    }
    c->kind = kind;
    c->types = s->mode == FIND_TYPES ? CAN_BE_ANY : 0;
    c->next = *first;
    append(s, &c->name, name, size);
    clear(s, c);
    *first = s->columns[s->count++] = c;
    return c;
}
