/* `take_records`: records that are all alike, written into Arrow's buffers as they are yielded.
 *
 * A column holds integers, floats, flags or text, with None among them, or lists or tuples of any
 * of these. Its first value decides which. */

typedef struct Column {
    int kind; /* a tag as for packing, or 0 while there have only been nulls */
    size_t length;
    Bytes valid, data, offsets; /* `valid` has a byte a value, from the first null on */
    struct Column *children;
    Py_ssize_t child_count;
} Column;

enum { MOST_NESTED = 4 };

static void free_column(Column *column) {
    release(&column->valid);
    release(&column->data);
    release(&column->offsets);
    for (Py_ssize_t i = 0; i < column->child_count; i++) free_column(&column->children[i]);
    free(column->children);
}

static int add_children(Column *column, Py_ssize_t count) {
    if (!(column->children = calloc(count, sizeof(Column)))) {
        PyErr_NoMemory();
        return FAILED;
    }
    column->child_count = count;
    return 0;
}

static int put_repeated(Bytes *out, int byte, size_t count) {
    if (reserve(out, count)) return FAILED;
    if (count) memset(out->data + out->size, byte, count);
    out->size += count;
    return 0;
}

/* What stands in the buffers for so many nulls. */
static int put_blanks(Column *column, size_t count) {
    size_t width = column->kind == 'T' ? 1 : 8;
    if (column->kind != 's') return put_repeated(&column->data, 0, width * count);
    int status = 0;
    while (!status && count--) status = put_offset(&column->offsets, column->data.size);
    return status;
}

static int begin_column(Column *column, int kind, PyObject *value) {
    int is_nested = kind == '[' || kind == '(';
    if (is_nested && (column->length || (kind == '(' && !Py_SIZE(value)))) return UNUSUAL;
    column->kind = kind;
    if ((kind == 's' || kind == '[') && put_offset(&column->offsets, 0)) return FAILED;
    if (is_nested) return add_children(column, kind == '[' ? 1 : Py_SIZE(value));
    return put_blanks(column, column->length);
}

static int put_null(Column *column) {
    if (column->children) return UNUSUAL;
    if (put_repeated(&column->valid, 1, column->length - column->valid.size)) return FAILED;
    return put_byte(&column->valid, 0) || (column->kind && put_blanks(column, 1)) ? FAILED : 0;
}

static inline int kind_of(PyObject *value) {
    if (PyLong_CheckExact(value)) return 'q';
    if (PyUnicode_CheckExact(value)) return 's';
    if (PyFloat_CheckExact(value)) return 'd';
    if (PyTuple_CheckExact(value)) return '(';
    if (PyList_CheckExact(value)) return '[';
    return PyBool_Check(value) ? 'T' : 0;
}

/* `size` grows by about the bytes that the value takes. No Python runs meanwhile. */
static int append(Column *column, PyObject *value, int depth, size_t *size) {
    int kind = kind_of(value), status = 0;
    if (value == Py_None) status = put_null(column);
    else if (!kind || depth > MOST_NESTED) return UNUSUAL;
    else if (!column->kind) status = begin_column(column, kind, value);
    else if (column->kind != kind) return UNUSUAL;
    if (status) return status;

    *size += 8;
    if (kind == 'q') {
        int overflows;
        int64_t integer = PyLong_AsLongLongAndOverflow(value, &overflows);
        status = overflows ? UNUSUAL : put(&column->data, &integer, 8);
    } else if (kind == 'd') {
        double number = PyFloat_AsDouble(value);
        status = put(&column->data, &number, 8);
    } else if (kind == 'T') {
        status = put_byte(&column->data, value == Py_True);
    } else if (kind == 's') {
        Py_ssize_t length;
        const char *text = PyUnicode_AsUTF8AndSize(value, &length);
        if (!text) return without_utf8();
        if ((*size += length) > MOST_BYTES / 2) return UNUSUAL;
        if (put(&column->data, text, length)) return FAILED;
        status = put_offset(&column->offsets, column->data.size);
    } else if (kind == '[') {
        for (Py_ssize_t i = 0; !status && i < Py_SIZE(value); i++)
            status = append(column->children, PyList_GetItem(value, i), depth + 1, size);
        if (!status) status = put_offset(&column->offsets, column->children->length);
    } else if (kind == '(') {
        if (Py_SIZE(value) != column->child_count) return UNUSUAL;
        for (Py_ssize_t i = 0; !status && i < column->child_count; i++)
            status = append(&column->children[i], PyTuple_GetItem(value, i), depth + 1, size);
    }
    if (!status && *size > MOST_BYTES / 2) return UNUSUAL;
    if (!status) column->length++;
    return status;
}

/* The first record gives the `names`, and all must have those fields in that order. */
static int append_record(Column *table, PyObject *names, PyObject *record, size_t *size) {
    if (!PyDict_CheckExact(record) || !PyDict_Size(record)) return UNUSUAL;
    if (!table->children && add_children(table, PyDict_Size(record))) return FAILED;
    if (PyDict_Size(record) != table->child_count) return UNUSUAL;
    PyObject *name, *value;
    for (Py_ssize_t at = 0, i = 0; PyDict_Next(record, &at, &name, &value); i++) {
        if (!PyUnicode_CheckExact(name)) return UNUSUAL;
        if (!table->length && PyList_Append(names, name)) return FAILED;
        PyObject *expected = PyList_GetItem(names, i);
        if (name != expected && PyUnicode_Compare(name, expected)) return UNUSUAL;
        int status = append(&table->children[i], value, 0, size);
        if (status) return status;
    }
    table->length++;
    return 0;
}

/* A column as Python sees it: its kind, its three buffers, and its children. */
static PyObject *describe(Column *column) {
    PyObject *children = PyTuple_New(column->child_count);
    for (Py_ssize_t i = 0; children && i < column->child_count; i++) {
        PyObject *child = describe(&column->children[i]);
        if (!child || PyTuple_SetItem(children, i, child)) Py_CLEAR(children);
    }
    Bytes *parts[] = {&column->valid, &column->offsets, &column->data};
    PyObject *buffers = hand_over(parts, 3, !children);
    if (buffers) return Py_BuildValue("CNN", column->kind ? column->kind : 'N', buffers, children);
    Py_XDECREF(children);
    return NULL;
}

/* Take records up to about `limit` bytes, or one that is unlike the others. It gives the fields'
 * names, how many records it took, their columns, and a list with the unlike record if it met one. */
static PyObject *take_records(PyObject *module, PyObject *arguments) {
    PyObject *records, *record;
    Py_ssize_t limit;
    if (!PyArg_ParseTuple(arguments, "On", &records, &limit)) return NULL;
    if (!PyIter_Check(records)) return PyErr_Format(PyExc_TypeError, "It takes an iterator.");
    PyObject *names = PyList_New(0), *unlike = PyList_New(0), *result = NULL;
    Column table = {0};
    size_t size = 0;
    int status = names && unlike ? 0 : FAILED;
    while (!status && size <= (size_t)limit && (record = PyIter_Next(records))) {
        status = append_record(&table, names, record, &size);
        if (status == UNUSUAL) PyList_Append(unlike, record);
        Py_DECREF(record);
    }
    PyObject *columns = PyErr_Occurred() ? NULL : describe(&table);
    if (columns) result = Py_BuildValue("OnNO", names, (Py_ssize_t)table.length, columns, unlike);
    free_column(&table);
    Py_XDECREF(names);
    Py_XDECREF(unlike);
    return result;
}
