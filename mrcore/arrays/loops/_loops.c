/* The inner loops that Arrow and NumPy run several times slower, mostly for want of prefetching.
 *
 * This file only passes the arguments and releases the GIL. The loops are in the headers, and
 * twin.py says in plain NumPy what each of them does. */

#define Py_LIMITED_API 0x030B0000
#include <Python.h>

#include "arrays.h"
#include "folds.h"
#include "hashes.h"
#include "decimals.h"
#include "indexes.h"
#include "rows.h"
#include "scans.h"
#include "cells.h"
#include "selection.h"
#include "tables.h"
#include "texts.h"

#include "numbering.h" /* which builds on hashes.h and tables.h */

enum { MOST_ARRAYS = 7 };

typedef struct {
    const char *name;
    int64_t (*run)(const Array *arrays, int64_t number);
    /* A letter for each array: b, i and w have items of 1, 4 and 8 bytes. Capitals are written.
     * T is no array, but a table from `new_table`. */
    const char *arrays;
    PyMethodDef method;
} Loop;

#define LOOP(name, arrays) {#name, name, arrays, {0}}

static Loop loops[] = {
    LOOP(add_floats, "wwbW"),
    LOOP(add_hashes, "wW"),
    LOOP(add_integers, "wwbWW"),
    LOOP(add_offsets, "wwbW"),
    LOOP(add_products, "wwbWwww"),
    LOOP(copy_spans, "biIBB"),
    LOOP(copy_texts, "biiB"),
    LOOP(count_values, "wwbW"),
    LOOP(cut_texts, "ibbIB"),
    LOOP(extreme_floats, "wwbW"),
    LOOP(extreme_integers, "wwbW"),
    LOOP(fill_hashed, "wIWI"),
    LOOP(fill_range, "wII"),
    LOOP(find_byte, "bW"),
    LOOP(find_cell_ends, "bbI"),
    LOOP(find_cells, "biiIW"),
    LOOP(find_hashed, "iwwW"),
    LOOP(combine_digits, "wwwWW"),
    LOOP(find_in_range, "iwW"),
    LOOP(find_literal, "ibbB"),
    LOOP(find_members, "ibibbI"),
    LOOP(float_words, "wW"),
    LOOP(get_bits, "bwB"),
    LOOP(hash_texts, "ibW"),
    LOOP(hash_words, "wW"),
    LOOP(keep_least, "wwbW"),
    LOOP(match_sorted, "wwWW"),
    LOOP(number_entries, "TibwWW"),
    LOOP(number_pairs, "TwwWW"),
    LOOP(number_texts, "TibbWW"),
    LOOP(number_words, "TwbWW"),
    LOOP(order_by_group, "wWW"),
    LOOP(place_items, "wwwWW"),
    LOOP(place_texts, "iwII"),
    LOOP(read_numbers, "ibbWW"),
    LOOP(same_texts, "ibibwB"),
    LOOP(select_ranks, "WwW"),
    LOOP(set_bits, "wB"),
    LOOP(split_words, "ibWIB"),
    LOOP(table_size, "T"),
    LOOP(take_words, "wwW"),
    LOOP(text_prefixes, "ibW"),
};

static int item_size(char letter) {
    switch (letter) {
    case 'b': case 'B': return 1;
    case 'i': case 'I': return 4;
    default: return 8;
    }
}

static void free_table(PyObject *capsule) {
    Numbering *table = PyCapsule_GetPointer(capsule, "table");
    free(table->slots);
    free(table->bytes);
    free(table);
}

static PyObject *new_table(PyObject *module, PyObject *unused) {
    Numbering *table = calloc(1, sizeof *table);
    if (!table) return PyErr_NoMemory();
    PyObject *capsule = PyCapsule_New(table, "table", free_table);
    if (!capsule) free(table);
    return capsule;
}

/* Every loop takes its arrays, then perhaps one number, and returns a number. */
static PyObject *call(PyObject *index, PyObject *const *arguments, Py_ssize_t given) {
    const Loop *loop = &loops[PyLong_AsLong(index)];
    Py_ssize_t wanted = (Py_ssize_t)strlen(loop->arrays), held = 0;
    if (given < wanted || given > wanted + 1)
        return PyErr_Format(PyExc_TypeError, "%s takes %zd arrays", loop->name, wanted);
    int64_t number = given > wanted ? PyLong_AsLongLong(arguments[wanted]) : 0;
    if (PyErr_Occurred()) return NULL;

    Py_buffer views[MOST_ARRAYS];
    Array arrays[MOST_ARRAYS];
    for (; held < wanted; held++) {
        char letter = loop->arrays[held];
        if (letter == 'T') {
            views[held].obj = NULL; /* so that releasing it does nothing */
            arrays[held] = (Array){PyCapsule_GetPointer(arguments[held], "table"), 1};
            if (!arrays[held].data) break;
            continue;
        }
        int flags = letter < 'a' ? PyBUF_WRITABLE : PyBUF_SIMPLE;
        if (PyObject_GetBuffer(arguments[held], &views[held], flags)) break;
        arrays[held] = (Array){views[held].buf, views[held].len / item_size(letter)};
    }
    int64_t result = 0;
    if (held == wanted) {
        Py_BEGIN_ALLOW_THREADS
        result = loop->run(arrays, number);
        Py_END_ALLOW_THREADS
    }
    while (held) PyBuffer_Release(&views[--held]);

    if (PyErr_Occurred()) return NULL;
    if (result == NO_MEMORY) return PyErr_NoMemory();
    if (result == OUT_OF_RANGE)
        return PyErr_Format(PyExc_IndexError, "%s was given a place out of range", loop->name);
    return PyLong_FromLongLong(result);
}

static PyMethodDef methods[] = {{"new_table", new_table, METH_NOARGS, NULL}, {0}};
static PyModuleDef definition = {PyModuleDef_HEAD_INIT, .m_name = "_loops", .m_methods = methods};

PyMODINIT_FUNC PyInit__loops(void) {
    PyObject *module = PyModule_Create(&definition);
    for (size_t i = 0; module && i < sizeof loops / sizeof *loops; i++) {
        Loop *loop = &loops[i];
        PyCFunction entry = (PyCFunction)(void (*)(void))call;
        loop->method = (PyMethodDef){loop->name, entry, METH_FASTCALL, NULL};
        PyObject *index = PyLong_FromSize_t(i);
        PyObject *function = index ? PyCFunction_NewEx(&loop->method, index, NULL) : NULL;
        if (!function || PyModule_AddObjectRef(module, loop->name, function)) Py_CLEAR(module);
        Py_XDECREF(index);
        Py_XDECREF(function);
    }
    return module;
}
