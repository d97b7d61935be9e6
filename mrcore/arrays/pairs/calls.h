/* `Calls`: all that a function yields, for each item of a stream. */

typedef struct {
    PyObject_HEAD
    PyObject *function, *items, *usual, *watcher;
    PyObject *item, *results, *iterator; /* of the call that is under way */
    int spread;
    char running;
    Py_ssize_t unreported; /* calls since the last tick */
    unsigned yielded;
    int64_t last_tick;
} Calls;

/* The clock is cut into slices of about 2 ms, and the watcher hears at most once in each. */
static int tick_if_due(Calls *calls) {
    struct timespec now;
#if defined(CLOCK_MONOTONIC_COARSE) && !defined(PORTABLE)
    clock_gettime(CLOCK_MONOTONIC_COARSE, &now); /* several times as quick to read */
#else
    timespec_get(&now, TIME_UTC);
#endif
    int64_t slice = (int64_t)now.tv_sec << 9 | now.tv_nsec >> 21;
    if (slice == calls->last_tick) return 0;
    calls->last_tick = slice;
    Py_ssize_t count = calls->unreported;
    calls->unreported = 0;
    return discard(PyObject_CallMethod(calls->watcher, "tick", "n", count));
}

/* Call the function on the next item. 0 at the end of the items, or with an exception set. */
static int call_next(Calls *calls) {
    calls->running = 0;
    replace(&calls->iterator, NULL);
    replace(&calls->results, Py_NewRef(Py_None));
    replace(&calls->item, Py_NewRef(Py_None));
    PyObject *item = PyIter_Next(calls->items);
    if (!item) return 0;
    replace(&calls->item, item);
    calls->unreported++;
    if (tick_if_due(calls)) return 0;

    calls->running = 1;
    PyObject *results = calls->spread ? PyObject_CallObject(calls->function, item)
                                      : PyObject_CallFunctionObjArgs(calls->function, item, NULL);
    if (!results) {
        /* Passed on as it is, it would look like the end of the items. */
        if (PyErr_ExceptionMatches(PyExc_StopIteration)) {
            PyErr_Clear();
            discard(PyObject_CallMethod(calls->watcher, "stopped", NULL));
        }
        return 0;
    }
    replace(&calls->results, results);
    if (HAS_CLASS(results, generator_class) || PyList_CheckExact(results))
        calls->iterator = PyObject_GetIter(results);
    else
        calls->iterator = PyObject_CallMethod(calls->watcher, "iterator", "(O)", results);
    if (calls->iterator && !PyIter_Check(calls->iterator)) {
        replace(&calls->iterator, NULL);
        PyErr_SetString(PyExc_TypeError, "The watcher must give an iterator.");
    }
    return calls->iterator != NULL;
}

/* The next thing that this call yields. NULL at its end, or with an exception set. */
static inline PyObject *next_result(Calls *calls) {
    PyObject *result;
    calls->running = 1;
    PySendResult status = PyIter_Send(calls->iterator, Py_None, &result);
    if (status == PYGEN_ERROR) return NULL;
    if (status == PYGEN_RETURN) {
        if (result != Py_None)
            discard(PyObject_CallMethod(calls->watcher, "returned", "(O)", result));
        Py_DECREF(result);
        return NULL;
    }
    int is_usual = calls->usual == Py_None
        || (HAS_CLASS(result, calls->usual) && !(PyTuple_CheckExact(result) && Py_SIZE(result) != 2));
    if (!is_usual) replace(&result, PyObject_CallMethod(calls->watcher, "unusual", "(O)", result));
    if (result && ++calls->yielded % 256 == 0 && tick_if_due(calls)) Py_CLEAR(result);
    calls->running = !result;
    return result;
}

static PyObject *calls_next(Calls *calls) {
    while (calls->iterator || call_next(calls)) {
        PyObject *result = next_result(calls);
        if (result || PyErr_Occurred()) return result;
        replace(&calls->iterator, NULL);
    }
    return NULL;
}

static PyObject *calls_new(PyTypeObject *class, PyObject *arguments, PyObject *keywords) {
    PyObject *function, *items, *usual, *watcher;
    int spread;
    if (!PyArg_ParseTuple(arguments, "OOpOO", &function, &items, &spread, &usual, &watcher))
        return NULL;
    Calls *calls = (Calls *)PyType_GenericAlloc(class, 0);
    if (!calls) return NULL;
    calls->function = Py_NewRef(function);
    calls->spread = spread;
    calls->usual = Py_NewRef(usual);
    calls->watcher = Py_NewRef(watcher);
    calls->item = Py_NewRef(Py_None);
    calls->results = Py_NewRef(Py_None);
    if (!(calls->items = PyObject_GetIter(items))) Py_CLEAR(calls);
    return (PyObject *)calls;
}

static void calls_free(Calls *calls) {
    PyObject *owned[] = {calls->iterator, calls->results, calls->item, calls->items,
                         calls->function, calls->usual,   calls->watcher};
    for (size_t i = 0; i < sizeof owned / sizeof *owned; i++) Py_XDECREF(owned[i]);
    free_object((PyObject *)calls);
}

static PyMemberDef calls_members[] = {
    {"item", T_OBJECT, offsetof(Calls, item), READONLY, NULL},
    {"results", T_OBJECT, offsetof(Calls, results), READONLY, NULL},
    {"running", T_BOOL, offsetof(Calls, running), READONLY, NULL},
    {0},
};

static PyType_Slot calls_slots[] = {
    {Py_tp_new, calls_new},       {Py_tp_dealloc, calls_free},    {Py_tp_iter, PyObject_SelfIter},
    {Py_tp_iternext, calls_next}, {Py_tp_members, calls_members}, {0},
};

static PyType_Spec calls_spec = {"mrcore.Calls", sizeof(Calls), 0, Py_TPFLAGS_DEFAULT, calls_slots};
