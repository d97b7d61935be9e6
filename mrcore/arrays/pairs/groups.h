/* `Groups`: each key with its `Values`, which are unpacked only as they are asked for. */

typedef struct {
    PyObject_HEAD
    PyObject *pieces, *loads, *watcher;
    PyObject *piece; /* which owns the bytes that the next three point to */
    Reader keys, bounds;
    Reader values; /* those of the current key that are in this piece */
    const char *values_start, *values_end;
    uint64_t key_number;
    int watches_loops;
} Groups;

typedef struct {
    PyObject_HEAD
    Groups *groups;
    uint64_t key_number;
    PyObject *loop_code; /* where the latest loop over these values began */
    long loop_offset;
    char ran_out, read_in_loop;
} Values;

/* Let the values run up to the next bound. */
static int next_bound(Groups *groups) {
    int32_t bound;
    if (get(&groups->bounds, &bound, sizeof bound)) return FAILED;
    const char *start = groups->values.end;
    if (bound < start - groups->values_start || bound > groups->values_end - groups->values_start) {
        corrupt();
        return FAILED;
    }
    groups->values = (Reader){start, groups->values_start + bound};
    return 0;
}

/* Go on to the next piece, and to the values in it that belong to the current key.
 * 0 at the end of the pieces, or with an exception set. */
static int next_piece(Groups *groups) {
    PyObject *piece = PyIter_Next(groups->pieces), *keys, *values, *bounds;
    if (!piece) return 0;
    if (!PyArg_ParseTuple(piece, "SSS", &keys, &values, &bounds)) {
        Py_DECREF(piece);
        return 0;
    }
    Reader all = reader_of(values);
    groups->keys = reader_of(keys);
    groups->bounds = reader_of(bounds);
    groups->values_start = all.at;
    groups->values_end = all.end;
    groups->values = (Reader){all.at, all.at};
    replace(&groups->piece, piece);
    return !next_bound(groups);
}

/* Unpacking may run Python, and so another thread that reads on. Hence the piece is held. */
static inline PyObject *unpack_from(Groups *groups, Reader *reader) {
    PyObject *piece = Py_NewRef(groups->piece);
    Reader own = *reader;
    const char *start = own.at;
    PyObject *value = unpack(&own, groups->loads, 0);
    if (reader->at == start && reader->end == own.end) {
        reader->at = own.at;
    } else if (value) {
        Py_CLEAR(value);
        PyErr_SetString(PyExc_RuntimeError, "Two threads read the values at once.");
    }
    Py_DECREF(piece);
    return value;
}

static PyObject *groups_next(Groups *groups) {
    groups->key_number++;
    while (groups->keys.at == groups->keys.end)
        if (!next_piece(groups)) return NULL;
    PyObject *key = next_bound(groups) ? NULL : unpack_from(groups, &groups->keys);
    if (!key) return NULL;
    Values *values = (Values *)PyType_GenericAlloc((PyTypeObject *)values_class, 0);
    PyObject *group = NULL;
    if (values) {
        values->groups = (Groups *)Py_NewRef((PyObject *)groups);
        values->key_number = groups->key_number;
        group = PyTuple_Pack(2, key, values);
    }
    Py_DECREF(key);
    Py_XDECREF((PyObject *)values);
    return group;
}

static PyObject *values_next(Values *values) {
    Groups *groups = values->groups;
    if (values->ran_out) return NULL;
    if (values->key_number != groups->key_number) {
        discard(PyObject_CallMethod(groups->watcher, "too_late", NULL));
        return NULL;
    }
    values->read_in_loop = 1;
    while (groups->values.at == groups->values.end) {
        if (groups->keys.at != groups->keys.end || !next_piece(groups)) {
            values->ran_out = !PyErr_Occurred();
            return NULL;
        }
    }
    return unpack_from(groups, &groups->values);
}

static PyObject *values_iter(Values *values) {
    PyFrameObject *frame = values->groups->watches_loops ? PyEval_GetFrame() : NULL;
    if (!frame) return Py_NewRef((PyObject *)values);
    PyObject *last = PyObject_GetAttr((PyObject *)frame, name_lasti);
    if (!last) return NULL;
    long offset = PyLong_AsLong(last);
    Py_DECREF(last);
    PyObject *code = (PyObject *)PyFrame_GetCode(frame);
    int same_place = code == values->loop_code && offset == values->loop_offset;
    if (values->loop_code && (values->read_in_loop || values->ran_out || !same_place)) {
        PyObject *ran_out = values->ran_out ? Py_True : Py_False;
        if (discard(PyObject_CallMethod(values->groups->watcher, "another_loop", "(Ol)OO",
                                        values->loop_code, values->loop_offset, frame, ran_out))) {
            Py_DECREF(code);
            return NULL;
        }
    }
    if (values->ran_out) {
        Py_DECREF(code);
    } else {
        replace(&values->loop_code, code);
        values->loop_offset = offset;
        values->read_in_loop = 0;
    }
    return Py_NewRef((PyObject *)values);
}

static void values_free(Values *values) {
    Py_XDECREF(values->loop_code);
    Py_DECREF((PyObject *)values->groups);
    free_object((PyObject *)values);
}

static PyObject *groups_new(PyTypeObject *class, PyObject *arguments, PyObject *keywords) {
    PyObject *pieces, *loads, *watcher;
    int watches_loops;
    if (!PyArg_ParseTuple(arguments, "OOOp", &pieces, &loads, &watcher, &watches_loops)) return NULL;
    Groups *groups = (Groups *)PyType_GenericAlloc(class, 0);
    if (!groups) return NULL;
    groups->watches_loops = watches_loops;
    groups->loads = Py_NewRef(loads);
    groups->watcher = Py_NewRef(watcher);
    if (!(groups->pieces = PyObject_GetIter(pieces))) Py_CLEAR(groups);
    return (PyObject *)groups;
}

static void groups_free(Groups *groups) {
    PyObject *owned[] = {groups->pieces, groups->loads, groups->watcher, groups->piece};
    for (size_t i = 0; i < sizeof owned / sizeof *owned; i++) Py_XDECREF(owned[i]);
    free_object((PyObject *)groups);
}

static PyType_Slot groups_slots[] = {
    {Py_tp_new, groups_new},         {Py_tp_dealloc, groups_free},
    {Py_tp_iter, PyObject_SelfIter}, {Py_tp_iternext, groups_next}, {0},
};

static PyType_Slot values_slots[] = {
    {Py_tp_dealloc, values_free}, {Py_tp_iter, values_iter}, {Py_tp_iternext, values_next}, {0},
};

static PyType_Spec groups_spec = {
    "mrcore.Groups", sizeof(Groups), 0, Py_TPFLAGS_DEFAULT, groups_slots,
};

static PyType_Spec values_spec = {
    "mrcore.Values", sizeof(Values), 0, Py_TPFLAGS_DEFAULT | Py_TPFLAGS_DISALLOW_INSTANTIATION,
    values_slots,
};
