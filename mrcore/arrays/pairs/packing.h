/* A value as bytes that give it back, equal and of its own type. twin.py describes the format. */

/* What a writer returns for an object that is left to Python. */
enum { UNUSUAL = 1 };

/* Past these, a value may hold itself, or one list many times over. Pickle copes with both. */
enum { DEEPEST = 16, LARGEST = 1 << 20 };

enum { SMALL = 0x80, LONG_LENGTH = 255 };

static inline int put_head(Bytes *out, int tag, Py_ssize_t length) {
    uint8_t head[] = {(uint8_t)tag, (uint8_t)(length < LONG_LENGTH ? length : LONG_LENGTH)};
    if (put(out, head, 2)) return FAILED;
    return length < LONG_LENGTH ? 0 : put_offset(out, length);
}

static inline int put_sized(Bytes *out, int tag, const char *data, Py_ssize_t size) {
    return put_head(out, tag, size) ? FAILED : put(out, data, size);
}

static int put_bytes(Bytes *out, int tag, PyObject *bytes) {
    char *data;
    Py_ssize_t size;
    return PyBytes_AsStringAndSize(bytes, &data, &size) ? FAILED : put_sized(out, tag, data, size);
}

static inline int put_tagged(Bytes *out, int tag, const void *data, size_t size) {
    return put_byte(out, tag) ? FAILED : put(out, data, size);
}

/* Text with a lone surrogate has no UTF-8. */
static int without_utf8(void) {
    if (!PyErr_ExceptionMatches(PyExc_UnicodeEncodeError)) return FAILED;
    PyErr_Clear();
    return UNUSUAL;
}

/* The bytes by which pickle knows a date or a datetime. The limited API has no other way in. */
static int time_state(PyObject *time, PyObject **state) {
    PyObject *reduced = PyObject_CallMethodObjArgs(time, name_reduce, protocol, NULL);
    if (!reduced) return FAILED;
    PyObject *arguments = PyTuple_GetItem(reduced, 1);
    int has_zone = PyTuple_Size(arguments) != 1;
    if (!has_zone) *state = Py_NewRef(PyTuple_GetItem(arguments, 0));
    Py_DECREF(reduced);
    return has_zone ? UNUSUAL : 0;
}

static int pack_plain(Bytes *out, PyObject *value, int depth, size_t start);

static int pack_item(Bytes *out, PyObject *item, int depth, size_t start) {
    if (!item) return FAILED;
    if (depth >= DEEPEST || out->size - start > LARGEST) return UNUSUAL;
    Py_INCREF(item);
    int status = pack_plain(out, item, depth + 1, start);
    Py_DECREF(item);
    return status;
}

static inline int pack_sequence(Bytes *out, int tag, PyObject *items, int depth, size_t start) {
    Py_ssize_t length = Py_SIZE(items);
    int status = put_head(out, tag, length);
    for (Py_ssize_t i = 0; !status && i < length; i++) {
        PyObject *item = tag == '[' ? PyList_GetItem(items, i) : PyTuple_GetItem(items, i);
        status = pack_item(out, item, depth, start);
    }
    return status;
}

static int pack_dict(Bytes *out, int tag, PyObject *dict, int depth, size_t start) {
    int status = put_head(out, tag, PyDict_Size(dict));
    PyObject *key, *value;
    for (Py_ssize_t at = 0; !status && PyDict_Next(dict, &at, &key, &value);) {
        Py_INCREF(value);
        status = pack_item(out, key, depth, start);
        if (!status) status = pack_item(out, value, depth, start);
        Py_DECREF(value);
    }
    return status;
}

/* Its tag is a digit: the place of its factory among the `factories`. */
static int pack_defaultdict(Bytes *out, PyObject *dict, int depth, size_t start) {
    PyObject *factory = PyObject_GetAttr(dict, name_factory);
    if (!factory) return FAILED;
    int place = 0;
    while (place < FACTORIES && PyTuple_GetItem(factories, place) != factory) place++;
    Py_DECREF(factory);
    return place < FACTORIES ? pack_dict(out, '0' + place, dict, depth, start) : UNUSUAL;
}

static int pack_plain(Bytes *out, PyObject *value, int depth, size_t start) {
    if (PyLong_CheckExact(value)) {
        int overflows;
        int64_t wide = PyLong_AsLongLongAndOverflow(value, &overflows);
        int32_t narrow = (int32_t)wide;
        if (overflows) return UNUSUAL;
        if (0 <= wide && wide < SMALL) return put_byte(out, SMALL + narrow);
        return narrow == wide ? put_tagged(out, 'i', &narrow, 4) : put_tagged(out, 'q', &wide, 8);
    }
    if (PyUnicode_CheckExact(value)) {
        Py_ssize_t size;
        const char *text = PyUnicode_AsUTF8AndSize(value, &size);
        return text ? put_sized(out, 's', text, size) : without_utf8();
    }
    if (PyFloat_CheckExact(value)) {
        double number = PyFloat_AsDouble(value);
        return put_tagged(out, 'd', &number, 8);
    }
    if (PyTuple_CheckExact(value)) return pack_sequence(out, '(', value, depth, start);
    if (PyList_CheckExact(value)) return pack_sequence(out, '[', value, depth, start);
    if (value == Py_None) return put_byte(out, 'N');
    if (PyBool_Check(value)) return put_byte(out, value == Py_True ? 'T' : 'F');
    if (PyBytes_CheckExact(value)) return put_bytes(out, 'b', value);
    if (PyDict_CheckExact(value)) return pack_dict(out, '{', value, depth, start);
    /* Pickle too keeps only a Counter's counts. */
    if (HAS_CLASS(value, counter_class)) return pack_dict(out, 'C', value, depth, start);
    if (HAS_CLASS(value, defaultdict_class)) return pack_defaultdict(out, value, depth, start);
    if (HAS_CLASS(value, &PySet_Type)) {
        PyObject *items = PySequence_Tuple(value);
        int status = items ? pack_sequence(out, 'S', items, depth, start) : FAILED;
        Py_XDECREF(items);
        return status;
    }
    int is_date = HAS_CLASS(value, date_class);
    if (is_date || HAS_CLASS(value, datetime_class)) {
        PyObject *state = NULL;
        int status = time_state(value, &state);
        if (!status) status = put_bytes(out, is_date ? 'D' : 'W', state);
        Py_XDECREF(state);
        return status;
    }
    return UNUSUAL;
}

static inline int pack(Bytes *out, PyObject *value, PyObject *dumps) {
    size_t start = out->size;
    int status = pack_plain(out, value, 0, start);
    if (status != UNUSUAL) return status;
    out->size = start;
    PyObject *pickled = PyObject_CallFunctionObjArgs(dumps, value, NULL);
    status = pickled ? put_bytes(out, 'P', pickled) : FAILED;
    Py_XDECREF(pickled);
    return status;
}

static PyObject *unpack(Reader *reader, PyObject *loads, int depth);

static PyObject *unpack_sequence(Reader *reader, int is_tuple, uint32_t length, PyObject *loads,
                                 int depth) {
    PyObject *sequence = is_tuple ? PyTuple_New(length) : PyList_New(length);
    for (uint32_t i = 0; sequence && i < length; i++) {
        PyObject *item = unpack(reader, loads, depth + 1);
        if (!item || (is_tuple ? PyTuple_SetItem : PyList_SetItem)(sequence, i, item))
            Py_CLEAR(sequence);
    }
    return sequence;
}

/* Dicts mostly repeat each other's keys. So short ones are kept, and then need be neither made nor
 * hashed again. Each has one place in this table, where it replaces whatever was there. */
enum { KEPT_BITS = 12, LONGEST_KEPT = 14 };
static struct { Block bytes; PyObject *text; } kept_keys[1 << KEPT_BITS];

static inline PyObject *unpack_dict_key(Reader *reader, PyObject *loads, int depth) {
    const uint8_t *at = (const uint8_t *)reader->at;
    if (reader->end - reader->at < BLOCK || at[0] != 's' || at[1] > LONGEST_KEPT)
        return unpack(reader, loads, depth);
    Block bytes = block_at(at, 2 + at[1]);
    size_t place = mixed(mixed(bytes.low) ^ bytes.high) >> (64 - KEPT_BITS);
    if (kept_keys[place].bytes.low == bytes.low && kept_keys[place].bytes.high == bytes.high) {
        reader->at += 2 + at[1];
        return Py_NewRef(kept_keys[place].text);
    }
    PyObject *text = unpack(reader, loads, depth);
    if (!text) return NULL;
    kept_keys[place].bytes = bytes;
    replace(&kept_keys[place].text, Py_NewRef(text));
    return text;
}

/* Fills an empty dict, whose reference it takes over. */
static PyObject *unpack_dict(Reader *reader, PyObject *dict, uint32_t length, PyObject *loads,
                             int depth) {
    for (uint32_t i = 0; dict && i < length; i++) {
        PyObject *key = unpack_dict_key(reader, loads, depth + 1);
        PyObject *value = key ? unpack(reader, loads, depth + 1) : NULL;
        if (!value || PyDict_SetItem(dict, key, value)) Py_CLEAR(dict);
        Py_XDECREF(key);
        Py_XDECREF(value);
    }
    return dict;
}

/* Without `__init__`, which is in Python and has nothing to do. */
static PyObject *new_counter(void) {
    newfunc make = (newfunc)PyType_GetSlot((PyTypeObject *)counter_class, Py_tp_new);
    return make((PyTypeObject *)counter_class, no_arguments, NULL);
}

/* Takes over the reference to the items. */
static PyObject *as_set(PyObject *items) {
    PyObject *set = items ? PySet_New(items) : NULL;
    Py_XDECREF(items);
    return set;
}

static PyObject *made_from_bytes(PyObject *maker, const char *data, uint32_t size) {
    PyObject *bytes = PyBytes_FromStringAndSize(data, size);
    PyObject *made = bytes ? PyObject_CallFunctionObjArgs(maker, bytes, NULL) : NULL;
    Py_XDECREF(bytes);
    return made;
}

static PyObject *unpack(Reader *reader, PyObject *loads, int depth) {
    uint8_t tag, short_length;
    int32_t narrow;
    int64_t wide;
    double number;
    if (depth > DEEPEST) return corrupt();
    if (get(reader, &tag, 1)) return NULL;
    if (tag >= SMALL) return PyLong_FromLong(tag - SMALL);
    switch (tag) {
    case 'N': return Py_NewRef(Py_None);
    case 'T': return Py_NewRef(Py_True);
    case 'F': return Py_NewRef(Py_False);
    case 'i': return get(reader, &narrow, 4) ? NULL : PyLong_FromLong(narrow);
    case 'q': return get(reader, &wide, 8) ? NULL : PyLong_FromLongLong(wide);
    case 'd': return get(reader, &number, 8) ? NULL : PyFloat_FromDouble(number);
    }

    if (get(reader, &short_length, 1)) return NULL;
    uint32_t length = short_length;
    if (length == LONG_LENGTH && get(reader, &length, 4)) return NULL;
    if (length > (size_t)(reader->end - reader->at)) return corrupt();
    switch (tag) {
    case '(': case '[': return unpack_sequence(reader, tag == '(', length, loads, depth);
    case '{': return unpack_dict(reader, PyDict_New(), length, loads, depth);
    case 'C': return unpack_dict(reader, new_counter(), length, loads, depth);
    case 'S': return as_set(unpack_sequence(reader, 1, length, loads, depth));
    }
    if ('0' <= tag && tag < '0' + FACTORIES) {
        PyObject *factory = PyTuple_GetItem(factories, tag - '0');
        PyObject *dict = PyObject_CallFunctionObjArgs(defaultdict_class, factory, NULL);
        return unpack_dict(reader, dict, length, loads, depth);
    }

    const char *data = skip(reader, length);
    switch (tag) {
    case 's': return PyUnicode_DecodeUTF8(data, length, NULL);
    case 'b': return PyBytes_FromStringAndSize(data, length);
    case 'D': return made_from_bytes(date_class, data, length);
    case 'W': return made_from_bytes(datetime_class, data, length);
    case 'P': return depth ? corrupt() : made_from_bytes(loads, data, length);
    default: return corrupt();
    }
}
