/* A job's pairs leave the interpreter as they are yielded, and come back as they are asked for.
 *
 * twin.py says in plain Python what each function and type does, and makes the same bytes. */

#define Py_LIMITED_API 0x030B0000
#define PY_SSIZE_T_CLEAN
#include <Python.h>

#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <structmember.h>
#include <time.h>

/* Classes and names, which are looked up once. */
static PyObject *counter_class, *datetime_class, *date_class, *generator_class, *descending_class;
static PyObject *name_lasti, *name_reduce, *name_value, *protocol, *no_arguments;
static PyObject *calls_class, *values_class, *defaultdict_class, *name_factory;

/* A tuple of the classes that a packed defaultdict may have as its factory. */
static PyObject *factories;
enum { FACTORIES = 4 };

#define HAS_CLASS(object, class) ((void *)Py_TYPE(object) == (void *)(class))

static void free_object(PyObject *object) {
    PyObject *class = (PyObject *)Py_TYPE(object);
    PyObject_Free(object);
    Py_DECREF(class);
}

/* Takes over the reference to `value`. */
static void replace(PyObject **field, PyObject *value) {
    PyObject *old = *field;
    *field = value;
    Py_XDECREF(old);
}

/* For a call whose result is not needed. -1 if it raised. */
static int discard(PyObject *result) {
    Py_XDECREF(result);
    return result ? 0 : -1;
}

#include "../loops/portable.h"
#include "bytes.h"
#include "packing.h"
#include "codes.h"
#include "calls.h"
#include "buffer.h"
#include "groups.h"
#include "records.h"

typedef int (*Writer)(Bytes *out, PyObject *item, PyObject *fallback);

/* The offsets and the data of a column with a row for each item of a list. */
static PyObject *column_of(PyObject *arguments, Writer write) {
    PyObject *items, *fallback;
    if (!PyArg_ParseTuple(arguments, "O!O", &PyList_Type, &items, &fallback)) return NULL;
    Bytes offsets = {0}, data = {0};
    int failed = put_offset(&offsets, 0);
    for (Py_ssize_t i = 0; !failed && i < PyList_Size(items); i++) {
        PyObject *item = Py_NewRef(PyList_GetItem(items, i));
        failed = write(&data, item, fallback) || put_offset(&offsets, data.size);
        Py_DECREF(item);
    }
    Bytes *parts[] = {&offsets, &data};
    return hand_over(parts, 2, failed);
}

static PyObject *pack_each(PyObject *module, PyObject *arguments) {
    return column_of(arguments, pack);
}

static PyObject *code_each(PyObject *module, PyObject *arguments) {
    return column_of(arguments, put_code);
}

static PyObject *pack_runs(PyObject *module, PyObject *arguments) {
    PyObject *object, *dumps;
    if (!PyArg_ParseTuple(arguments, "O!O", calls_class, &object, &dumps)) return NULL;
    Calls *calls = (Calls *)object;
    Bytes offsets = {0}, data = {0}, counts = {0};
    int failed = put_offset(&offsets, 0);
    while (!failed && call_next(calls)) {
        size_t count = 0;
        for (PyObject *value; !failed && (value = next_result(calls)); count++) {
            failed = pack(&data, value, dumps);
            Py_DECREF(value);
        }
        failed = PyErr_Occurred() || put_offset(&offsets, data.size) || put_offset(&counts, count);
    }
    Bytes *parts[] = {&offsets, &data, &counts};
    return hand_over(parts, 3, PyErr_Occurred() != NULL);
}

static PyObject *unpack_all(PyObject *module, PyObject *arguments) {
    PyObject *data, *loads;
    if (!PyArg_ParseTuple(arguments, "SO", &data, &loads)) return NULL;
    Reader reader = reader_of(data);
    PyObject *values = PyList_New(0);
    while (values && reader.at < reader.end) {
        PyObject *value = unpack(&reader, loads, 0);
        if (!value || PyList_Append(values, value)) Py_CLEAR(values);
        Py_XDECREF(value);
    }
    return values;
}

/* The next item of a column, whose `sizes` and `data` are read side by side. */
static const char *next_item(Reader *sizes, Reader *data, uint32_t *size) {
    return get(sizes, size, sizeof *size) ? NULL : skip(data, *size);
}

static PyObject *within_groups(PyObject *module, PyObject *arguments) {
    PyObject *given[4];
    if (!PyArg_ParseTuple(arguments, "SSSS", given, given + 1, given + 2, given + 3)) return NULL;
    Reader code_sizes = reader_of(given[0]), codes = reader_of(given[1]);
    Reader group_sizes = reader_of(given[2]), groups = reader_of(given[3]);
    Bytes offsets = {0}, data = {0};
    int failed = put_offset(&offsets, 0);
    while (!failed && code_sizes.at < code_sizes.end) {
        uint32_t size, group_size;
        const char *code = next_item(&code_sizes, &codes, &size);
        const char *group = code ? next_item(&group_sizes, &groups, &group_size) : NULL;
        if ((failed = !group)) break;
        int side = size ? (uint8_t)code[0] - 'V' : -1;
        if (!side) side = memcmp(code + 1, group, size - 1 < group_size ? size - 1 : group_size);
        if (!side && size - 1 < group_size) side = -1;
        size_t dropped = side ? 0 : 1 + group_size;
        failed = put_tagged(&data, 1 + (side > 0) - (side < 0), code + dropped, size - dropped)
            || put_offset(&offsets, data.size);
    }
    Bytes *parts[] = {&offsets, &data};
    return hand_over(parts, 2, failed);
}

static PyMethodDef functions[] = {
    {"within_groups", within_groups, METH_VARARGS, NULL},
    {"pack_each", pack_each, METH_VARARGS, NULL},
    {"code_each", code_each, METH_VARARGS, NULL},
    {"pack_runs", pack_runs, METH_VARARGS, NULL},
    {"take_records", take_records, METH_VARARGS, NULL},
    {"unpack_all", unpack_all, METH_VARARGS, NULL},
    {0},
};

static PyModuleDef definition = {PyModuleDef_HEAD_INIT, .m_name = "_pairs", .m_methods = functions};

static PyObject *imported(const char *module_name, const char *name) {
    PyObject *module = PyImport_ImportModule(module_name);
    PyObject *found = module ? PyObject_GetAttrString(module, name) : NULL;
    Py_XDECREF(module);
    return found;
}

/* The new class, which the module owns, or NULL. */
static PyObject *add_class(PyObject *module, PyType_Spec *spec) {
    PyObject *class = PyType_FromSpec(spec);
    int failed = !class || PyModule_AddType(module, (PyTypeObject *)class);
    Py_XDECREF(class);
    return failed ? NULL : class;
}

PyMODINIT_FUNC PyInit__pairs(void) {
    PyObject *module = PyModule_Create(&definition);
    int ready = module
        && (counter_class = imported("collections", "Counter"))
        && (defaultdict_class = imported("collections", "defaultdict"))
        && (factories =
                PyTuple_Pack(FACTORIES, &PyLong_Type, &PyFloat_Type, &PyList_Type, &PySet_Type))
        && (name_factory = PyUnicode_InternFromString("default_factory"))
        && (datetime_class = imported("datetime", "datetime"))
        && (date_class = imported("datetime", "date"))
        && (generator_class = imported("types", "GeneratorType"))
        && (descending_class = imported("mrcore.arrays.values.python_keys", "descending"))
        && (name_lasti = PyUnicode_InternFromString("f_lasti"))
        && (name_reduce = PyUnicode_InternFromString("__reduce_ex__"))
        && (name_value = PyUnicode_InternFromString("value"))
        && (protocol = PyLong_FromLong(4))
        && (no_arguments = PyTuple_New(0))
        && (calls_class = add_class(module, &calls_spec))
        && (values_class = add_class(module, &values_spec))
        && add_class(module, &buffer_spec)
        && add_class(module, &groups_spec);
    if (!ready) Py_CLEAR(module);
    return module;
}
