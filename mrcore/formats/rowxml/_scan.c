/* The native scanner: from the bytes of whole rows to Arrow buffers, without the GIL.
 *
 * It stops at anything that is not a row, and only points at values that it cannot read.
 * document.py says what is wrong, so both scanners give the same errors. See _scan.pyi. */

#define Py_LIMITED_API 0x030B0000
#define PY_SSIZE_T_CLEAN
#include <Python.h>
#include <stdlib.h>

#include "values.h"
#include "columns.h"

/* The syntax of a row */

static inline cursor skip_space(cursor p, cursor end) {
    while (p < end && *p <= ' ' && (*p == ' ' || *p == '\n' || *p == '\r' || *p == '\t')) p++;
    return p;
}

static inline cursor skip_name(cursor p, cursor end) {
    for (int size; p < end; p += size) {
        bool letter = (*p | 32) >= 'a' && (*p | 32) <= 'z';
        size = letter || is_digit(*p) || memchr("_:.-", *p, 4) ? 1 : sequence_size(p, end);
        if (!size) break;
    }
    return p;
}

/* The closing quote, or NULL if a `<` or the end comes first. */
static inline cursor find_quote(cursor p, cursor end, byte quote) {
    cursor found = memchr(p, quote, end - p);
    return found && !memchr(p, '<', found - p) ? found : NULL;
}

/* Step over the usual spelling of an attribute, ` Letters="value"`. One look at 48 bytes finds
 * the end of the name and, unless it is long, of the value. */
#ifdef SIMD
static inline bool usual_attribute(cursor *at, cursor end, Attribute *a) {
    if (end - *at < 64 || **at != ' ') return false;
    cursor p = *at + 1;
    uint64_t letters = 0, stops = 0;
    for (int i = 0; i < 48; i += 16) {
        __m128i v = LOAD(p + i), lower = v | _mm_set1_epi8(32);
        if (i < 32) letters |= (uint64_t)MASK(~BELOW(lower, 'a') & BELOW(lower, 'z' + 1)) << i;
        stops |= (uint64_t)MASK(EQUAL(v, '"') | EQUAL(v, '<')) << i;
    }
    a->name = p;
    a->name_end = p + __builtin_ctzll(~letters);
    a->value = a->name_end + 2;
    if (a->name_end == p || memcmp(a->name_end, "=\"", 2)) return false;
    stops &= stops - 1; /* the opening quote */
    a->value_end = stops ? p + __builtin_ctzll(stops) : find_quote(p + 48, end, '"');
    if (!a->value_end || *a->value_end != '"') return false;
    *at = a->value_end + 1;
    return true;
}
#else
#define usual_attribute(at, end, a) false
#endif

/* Find the attributes of the row at p and return its end, or NULL if no whole row is there. */
static inline cursor parse_row(Scanner *s, cursor p, cursor end, int *count) {
    if (!TAKE("<") || !take(&p, end, s->row.data, s->row.size)) return NULL;
    for (int n = 0;; n++) {
        if (n < MAX_FIELDS && usual_attribute(&p, end, &s->attributes[n])) continue;
        cursor previous = p;
        p = skip_space(p, end);
        *count = n;
        if (TAKE("/>")) return p;
        if (TAKE(">")) {
            p = skip_space(p, end);
            if (!TAKE("</") || !take(&p, end, s->row.data, s->row.size)) return NULL;
            p = skip_space(p, end);
            return TAKE(">") ? p : NULL;
        }
        if (p == previous || n == MAX_FIELDS) return NULL;
        Attribute *a = &s->attributes[n];
        a->name = p;
        a->name_end = p = skip_name(p, end);
        if (a->name_end == a->name) return NULL;
        p = skip_space(p, end);
        if (!TAKE("=")) return NULL;
        p = skip_space(p, end);
        if (!TAKE("\"") && !TAKE("'")) return NULL;
        a->value = p;
        p = find_quote(p, end, p[-1]);
        if (!p) return NULL;
        a->value_end = p++;
    }
}

/* The values of a row */

typedef enum { ABSENT, PRESENT, UNREADABLE } Outcome;

static inline bool parse(int kind, cursor p, cursor end, int64_t *value) {
    if (kind == INT) return parse_int(p, end, value);
    if (kind == TIME) return parse_time(p, end, value);
    return kind == BOOL && parse_bool(p, end, value);
}

/* Turn `<a><b>` or `|a|b|`, just decoded at the end of the column's text, into items. */
static Outcome split_list(Scanner *s, Column *c, cursor p, cursor end) {
    size_t items = c->items.size, size = c->text.size;
    bool bars = TAKE("|");
    while (p < end) {
        cursor close = bars || TAKE("<") ? memchr(p, bars ? '|' : '>', end - p) : NULL;
        if (!close || close == p || (!bars && memchr(p, '<', close - p))) {
            c->items.size = items; /* drop those that this value has added */
            return UNREADABLE;
        }
        memmove(c->text.data + size, p, close - p);
        size += close - p;
        append_offset(s, &c->items, size);
        p = close + 1;
    }
    c->text.size = size;
    return PRESENT;
}

static inline Outcome read_value(Scanner *s, Column *c, cursor limit, int64_t *value) {
    if (c->seen != 1) return c->seen ? UNREADABLE : ABSENT;
    cursor p = c->attribute->value, end = c->attribute->value_end;
    if (parse(c->kind, p, end, value)) return PRESENT;
    if (!reserve(s, &c->text, end - p + BLOCK)) return ABSENT;
    byte *text = c->text.data + c->text.size;
    if (!(end = decode(p, end, limit, text, &s->lone_surrogates))) return UNREADABLE;
    if (c->kind == TEXT) {
        c->text.size += end - text;
        return PRESENT;
    }
    for (p = text; p < end && *p == ' ';) p++;
    while (p < end && end[-1] == ' ') end--;
    if (c->kind == LIST) return split_list(s, c, p, end);
    if (p == end) return ABSENT;
    if (c->kind != WORD) return parse(c->kind, p, end, value) ? PRESENT : UNREADABLE;
    memmove(text, p, end - p);
    c->text.size += end - p;
    return PRESENT;
}

static inline void decode_row(Scanner *s, int count, cursor limit, int64_t place) {
    for (const Attribute *a = s->attributes; s->count && count--; a++) {
        Column *c = find_column(s, a);
        if (!c) continue;
        c->attribute = a;
        c->seen++;
    }
    for (int i = 0; i < s->count; i++) {
        Column *c = s->columns[i];
        int64_t value = place;
        Outcome outcome = c->kind == PLACE ? PRESENT : read_value(s, c, limit, &value);
        if (outcome == UNREADABLE) append(s, &s->faults, (int64_t[]){place, i}, 16);
        if (outcome != PRESENT) {
            c->nulls++;
            value = 0;
        }
        c->seen = 0;
        append_bit(s, &c->valid, outcome == PRESENT);
        if (c->kind == TEXT || c->kind == WORD) append_offset(s, &c->values, c->text.size);
        else if (c->kind == LIST) append_offset(s, &c->values, c->items.size / 4 - 1);
        else if (c->kind == BOOL) append_bit(s, &c->values, value);
        else append(s, &c->values, &value, 8);
    }
    s->rows++;
}

static inline void infer_row(Scanner *s, int count) {
    for (const Attribute *a = s->attributes; count--; a++) {
        Column *c = find_column(s, a);
        if (!c) c = add_column(s, a->name, a->name_end - a->name, TEXT);
        if (c && c->types) c->types &= possible_types(a->value, a->value_end);
    }
}

/* Python's view */

static PyObject *scanner_scan(Scanner *s, PyObject *args) {
    Py_buffer view;
    long long base, start, stop;
    if (!PyArg_ParseTuple(args, "y*LLL", &view, &base, &start, &stop)) return NULL;
    if (base < 0 || start < base || start - base > view.len) {
        PyBuffer_Release(&view);
        return PyErr_Format(PyExc_ValueError, "the start is outside the data");
    }
    cursor data = view.buf, p = data + (start - base), end = data + view.len, next;
    s->faults.size = 0;
    Py_BEGIN_ALLOW_THREADS
    for (int count = 0; !s->out_of_memory; p = next) {
        p = skip_space(p, end);
        start = base + (p - data);
        if (start >= stop || !(next = parse_row(s, p, end, &count))) break;
        if (s->mode == DECODE) decode_row(s, count, end, start);
        else infer_row(s, count);
    }
    Py_END_ALLOW_THREADS
    PyBuffer_Release(&view);
    if (s->out_of_memory) return PyErr_NoMemory();
    const char *faults = s->faults.size ? (char *)s->faults.data : "";
    return Py_BuildValue("Ly#", start, faults, (Py_ssize_t)s->faults.size);
}

/* A copy of just the right size. The buffer itself is used again, with its pages in place. */
static PyObject *hand_over(const Buffer *b, PyObject *allocate) {
    if (PyErr_Occurred()) return NULL;
    Py_buffer view;
    PyObject *copy = PyObject_CallFunction(allocate, "n", (Py_ssize_t)b->size);
    if (!copy || PyObject_GetBuffer(copy, &view, PyBUF_WRITABLE)) {
        Py_DecRef(copy);
        return NULL;
    }
    if (b->size && (size_t)view.len >= b->size) memcpy(view.buf, b->data, b->size);
    PyBuffer_Release(&view);
    return copy;
}

static PyObject *scanner_take(Scanner *s, PyObject *allocate) {
    if (s->out_of_memory) return PyErr_NoMemory();
    PyObject *columns = PyList_New(s->count);
    for (int i = 0; columns && i < s->count; i++) {
        Column *c = s->columns[i];
        PyObject *valid = c->nulls ? hand_over(&c->valid, allocate) : Py_NewRef(Py_None);
        PyObject *column = Py_BuildValue("nNNNN", c->nulls, valid, hand_over(&c->values, allocate),
                                         hand_over(&c->items, allocate),
                                         hand_over(&c->text, allocate));
        if (!column || PyList_SetItem(columns, i, column)) Py_CLEAR(columns);
        clear(s, c);
    }
    PyObject *taken = Py_BuildValue("nLN", s->rows, (long long)s->lone_surrogates, columns);
    s->rows = s->lone_surrogates = 0;
    return taken;
}

static PyObject *scanner_held(Scanner *s, PyObject *Py_UNUSED(ignored)) {
    return PyLong_FromSsize_t(s->rows);
}

static PyObject *scanner_found(Scanner *s, PyObject *Py_UNUSED(ignored)) {
    PyObject *found = PyList_New(s->count);
    for (int i = 0; found && i < s->count; i++) {
        Column *c = s->columns[i];
        PyObject *item = Py_BuildValue("s#i", c->name.data, (Py_ssize_t)c->name.size, c->types);
        if (!item || PyList_SetItem(found, i, item)) Py_CLEAR(found);
    }
    return found;
}

static PyObject *scanner_new(PyTypeObject *type, PyObject *args, PyObject *Py_UNUSED(keywords)) {
    const char *name;
    Py_ssize_t size;
    PyObject *columns;
    int mode, kind;
    if (!PyArg_ParseTuple(args, "s#O!i", &name, &size, &PyList_Type, &columns, &mode)) return NULL;
    if (!size || PyList_Size(columns) > MAX_FIELDS + 1)
        return PyErr_Format(PyExc_ValueError, "no row name, or too many columns");
    Scanner *s = (Scanner *)PyType_GenericAlloc(type, 0);
    if (!s) return NULL;
    s->mode = mode;
    append(s, &s->row, name, size);
    for (Py_ssize_t i = 0; i < PyList_Size(columns); i++) {
        if (!PyArg_ParseTuple(PyList_GetItem(columns, i), "s#i", &name, &size, &kind)) {
            Py_DecRef((PyObject *)s);
            return NULL;
        }
        add_column(s, (cursor)name, size, kind);
    }
    if (s->out_of_memory) {
        Py_DecRef((PyObject *)s);
        return PyErr_NoMemory();
    }
    return (PyObject *)s;
}

static void scanner_dealloc(Scanner *s) {
    PyTypeObject *type = Py_TYPE((PyObject *)s);
    for (int i = 0; i < s->count; i++) {
        Column *c = s->columns[i];
        free(c->name.data);
        free(c->valid.data);
        free(c->values.data);
        free(c->items.data);
        free(c->text.data);
        free(c);
    }
    free(s->row.data);
    free(s->faults.data);
    PyObject_Free(s);
    Py_DecRef((PyObject *)type);
}

static PyMethodDef methods[] = {
    {"scan", (PyCFunction)scanner_scan, METH_VARARGS, NULL},
    {"take", (PyCFunction)scanner_take, METH_O, NULL},
    {"held", (PyCFunction)scanner_held, METH_NOARGS, NULL},
    {"found", (PyCFunction)scanner_found, METH_NOARGS, NULL},
    {0},
};
static PyType_Slot slots[] = {
    {Py_tp_new, scanner_new}, {Py_tp_dealloc, scanner_dealloc}, {Py_tp_methods, methods}, {0},
};
static PyType_Spec spec = {
    "mrcore.formats.rowxml._scan.Scanner", sizeof(Scanner), 0, Py_TPFLAGS_DEFAULT, slots,
};
static PyModuleDef definition = {PyModuleDef_HEAD_INIT, .m_name = "_scan"};

PyMODINIT_FUNC PyInit__scan(void) {
    PyObject *module = PyModule_Create(&definition);
    PyObject *type = module ? PyType_FromSpec(&spec) : NULL;
    if (!type || PyModule_AddObjectRef(module, "Scanner", type)) Py_CLEAR(module);
    Py_DecRef(type);
    return module;
}
