/* `sort_code` of values/python_keys.py, for the common keys. The rest are left to Python. */

static int code_text(Bytes *out, int tag, const char *text, Py_ssize_t size) {
    int has_zero = memchr(text, 0, size) != NULL;
    if (has_zero) return UNUSUAL;
    if (reserve(out, (size_t)size + 3)) return FAILED;
    uint8_t *code = out->data + out->size;
    code[0] = (uint8_t)tag;
    copy_short(code + 1, text, size);
    code[size + 1] = 0;
    code[size + 2] = 1;
    out->size += size + 3;
    return 0;
}

/* A float's bits sort as it does once its sign is flipped, or all bits if it is negative. */
static int code_float(Bytes *out, double number, int last_byte) {
    uint64_t bits = 0;
    if (number != number) bits = UINT64_C(0x7FF8) << 48;
    else if (number != 0) memcpy(&bits, &number, 8);
    bits = bits >> 63 ? ~bits : bits | UINT64_C(1) << 63;
    uint8_t code[9];
    for (int i = 0; i < 8; i++) code[i] = (uint8_t)(bits >> (56 - 8 * i));
    code[8] = (uint8_t)last_byte;
    return put(out, code, sizeof code);
}

/* The nearest float, then what that leaves over, so that large integers stay apart. */
static int code_integer(Bytes *out, int tag, int64_t integer) {
    double nearest = (double)integer;
    if (nearest >= 9223372036854775808.0) return UNUSUAL;
    int64_t rest = integer - (int64_t)nearest;
    if (put_byte(out, tag)) return FAILED;
    if (rest && code_float(out, nearest, rest > 0 ? 2 : 0)) return FAILED;
    return code_float(out, rest ? (double)rest : nearest, 1);
}

static int64_t days_since_1970(int year, int month, int day) {
    static const int before_month[] = {0, 31, 59, 90, 120, 151, 181, 212, 243, 273, 304, 334};
    int leap_years_up_to = month > 2 ? year : year - 1;
    int leap_days = leap_years_up_to / 4 - leap_years_up_to / 100 + leap_years_up_to / 400;
    return (year - 1) * 365 + leap_days + before_month[month - 1] + day - 719163;
}

static int code_time(Bytes *out, PyObject *time) {
    PyObject *state = NULL;
    int status = time_state(time, &state);
    if (status) return status;
    /* Year (two bytes), month, day, hour, minute, second, microsecond (three bytes). */
    uint8_t parts[10] = {0};
    int is_date = PyBytes_Size(state) < 10;
    memcpy(parts, PyBytes_AsString(state), is_date ? 4 : 10);
    Py_DECREF(state);
    int month = parts[2] & 0x7F; /* The top bit is `fold`. */
    int64_t days = days_since_1970(parts[0] << 8 | parts[1], month, parts[3]);
    int64_t seconds = days * 86400 + parts[4] * 3600 + parts[5] * 60 + parts[6];
    int64_t microseconds = seconds * 1000000 + (parts[7] << 16 | parts[8] << 8 | parts[9]);
    return code_integer(out, is_date ? 'O' : 'P', microseconds);
}

static int code_plain(Bytes *out, PyObject *key, int depth) {
    if (PyUnicode_CheckExact(key)) {
        Py_ssize_t size;
        const char *text = PyUnicode_AsUTF8AndSize(key, &size);
        return text ? code_text(out, 'M', text, size) : without_utf8();
    }
    if (PyLong_CheckExact(key) || PyBool_Check(key)) {
        int overflows;
        int64_t integer = PyLong_AsLongLongAndOverflow(key, &overflows);
        return overflows ? UNUSUAL : code_integer(out, 'N', integer);
    }
    if (depth >= DEEPEST) return UNUSUAL;
    if (PyTuple_Check(key)) {
        int status = put_byte(out, 'V');
        for (Py_ssize_t i = 0; !status && i < Py_SIZE(key); i++)
            status = code_plain(out, PyTuple_GetItem(key, i), depth + 1);
        return status ? status : put_byte(out, 0);
    }
    if (PyFloat_CheckExact(key))
        return put_byte(out, 'N') ? FAILED : code_float(out, PyFloat_AsDouble(key), 1);
    if (key == Py_None) return put_byte(out, '~');
    if (PyBytes_CheckExact(key)) return code_text(out, 'U', PyBytes_AsString(key), Py_SIZE(key));
    if (HAS_CLASS(key, datetime_class) || HAS_CLASS(key, date_class)) return code_time(out, key);
    if (HAS_CLASS(key, descending_class)) {
        if (put_byte(out, 'Y')) return FAILED;
        size_t start = out->size;
        PyObject *value = PyObject_GetAttr(key, name_value);
        int status = value ? code_plain(out, value, depth + 1) : FAILED;
        Py_XDECREF(value);
        if (!status) status = put_byte(out, 0);
        for (size_t i = start; i < out->size; i++) out->data[i] = (uint8_t)~out->data[i];
        return status;
    }
    return UNUSUAL;
}

static inline int put_code(Bytes *out, PyObject *key, PyObject *sort_code) {
    size_t start = out->size;
    int status = code_plain(out, key, 0);
    if (status != UNUSUAL) return status;
    out->size = start;
    PyObject *code = PyObject_CallFunctionObjArgs(sort_code, key, NULL);
    char *data;
    Py_ssize_t size;
    status = !code || PyBytes_AsStringAndSize(code, &data, &size) ? FAILED : put(out, data, size);
    Py_XDECREF(code);
    return status;
}
