/* The inner loops that Arrow and NumPy run several times slower, mostly for want of prefetching.
 *
 * This file only passes the arguments and releases the GIL. The loops are in the headers, and
 * twin.py says in plain NumPy what each of them does. */

#define Py_LIMITED_API 0x030B0000
#include <Python.h>

#include "arrays.h"
#include "folds.h"
#include "hashes.h"
#include "indexes.h"
#include "rows.h"
#include "scans.h"
#include "cells.h"
#include "tables.h"
#include "texts.h"

enum { MOST_ARRAYS = 6 };

typedef struct {
    const char *name;
    int64_t (*run)(const Array *arrays, int64_t number);
    /* A letter for each array: b, i and w have items of 1, 4 and 8 bytes. Capitals are written. */
    const char *arrays;
    PyMethodDef method;
} Loop;

#define LOOP(name, arrays) {#name, name, arrays, {0}}

static Loop loops[] = {
    LOOP(hash_words, "wW"),      LOOP(hash_texts, "ibW"),      LOOP(number_codes, "wWW"),
    LOOP(number_words, "wWW"),   LOOP(set_bits, "wB"),         LOOP(get_bits, "bwB"),
    LOOP(fill_range, "wII"),     LOOP(find_in_range, "iwW"),
    LOOP(fill_hashed, "wIWI"),   LOOP(find_hashed, "iwwW"),
    LOOP(add_integers, "wwW"),   LOOP(add_floats, "wwW"),      LOOP(least, "wwW"),
    LOOP(keep_least, "wwW"),     LOOP(order_by_group, "wWW"),  LOOP(match_sorted, "wwWW"),
    LOOP(take_words, "wwW"),     LOOP(place_texts, "iwII"),    LOOP(copy_texts, "biiB"),
    LOOP(same_texts, "ibibwB"),  LOOP(text_prefixes, "ibW"),   LOOP(find_literal, "ibbB"),
    LOOP(split_words, "ibWIB"),  LOOP(add_hashes, "wW"),       LOOP(find_cells, "biiIW"),
    LOOP(find_cell_ends, "bbI"), LOOP(read_numbers, "ibbWW"),
    LOOP(copy_spans, "biIBB"),   LOOP(find_members, "ibibbI"), LOOP(find_byte, "bW"),
    LOOP(number_indices, "iWW"), LOOP(cut_texts, "ibbIB"),
};

static int item_size(char letter) {
    switch (letter) {
    case 'b': case 'B': return 1;
    case 'i': case 'I': return 4;
    default: return 8;
    }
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

static PyModuleDef definition = {PyModuleDef_HEAD_INIT, .m_name = "_loops"};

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
