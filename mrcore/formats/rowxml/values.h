/* From the bytes of an attribute to its value. twin.py states the same rules in Python. */

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

#if defined(__SSE2__) && defined(__GNUC__) && !defined(PORTABLE)
#include <emmintrin.h>
#define SIMD
#define LOAD(p) _mm_loadu_si128((const __m128i *)(p))
#define EQUAL(v, c) _mm_cmpeq_epi8(v, _mm_set1_epi8(c))
#define BELOW(v, c) _mm_cmplt_epi8(v, _mm_set1_epi8(c)) /* signed, so also all but ASCII */
#define MASK(v) ((unsigned)_mm_movemask_epi8(v))
#endif

typedef unsigned char byte;
typedef const byte *cursor;

enum { CAN_BE_INT = 1, CAN_BE_FLOAT = 2, CAN_BE_BOOL = 4, CAN_BE_TIME = 8, CAN_BE_ANY = 15 };

/* For a few bytes, this loop is faster than a call to memcmp. */
static inline bool same(cursor a, cursor b, size_t size) {
    while (size && *a == *b) a++, b++, size--;
    return !size;
}

/* Step over these bytes if they come next. */
#define TAKE(literal)                                                                    \
    (end - p >= (int)sizeof(literal) - 1 && !memcmp(p, literal, sizeof(literal) - 1) && \
     (p += sizeof(literal) - 1, true))

static inline bool take(cursor *p, cursor end, const void *text, size_t size) {
    if ((size_t)(end - *p) < size || !same(*p, text, size)) return false;
    *p += size;
    return true;
}

static inline bool is_digit(byte c) { return c >= '0' && c <= '9'; }

static inline cursor skip_digits(cursor p, cursor end) {
    while (p < end && is_digit(*p)) p++;
    return p;
}

/* The size of the UTF-8 sequence at p, or 0 if it is ASCII or invalid. */
static inline int sequence_size(cursor p, cursor end) {
    int size = *p < 0xC2 ? 0 : *p < 0xE0 ? 2 : *p < 0xF0 ? 3 : *p < 0xF5 ? 4 : 0;
    if (!size || end - p < size) return 0;
    for (int i = 1; i < size; i++)
        if ((p[i] & 0xC0) != 0x80) return 0;
    bool overlong = (*p == 0xE0 && p[1] < 0xA0) || (*p == 0xF0 && p[1] < 0x90);
    bool no_character = (*p == 0xED && p[1] > 0x9F) || (*p == 0xF4 && p[1] > 0x8F);
    return overlong || no_character ? 0 : size;
}

static inline byte *put_utf8(byte *out, int32_t code) {
    int more = (code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
    *out++ = (byte)("\x00\xC0\xE0\xF0"[more] | code >> 6 * more);
    while (more--) *out++ = 0x80 | (code >> 6 * more & 0x3F);
    return out;
}

/* Step over `&#10;` or `&#xA;` and return its code point, or stay and return -1. */
static inline int32_t numeric_reference(cursor *at, cursor end) {
    cursor p = *at;
    if (!TAKE("&#")) return -1;
    int32_t code = 0, base = TAKE("x") ? 16 : 10;
    cursor first = p;
    for (; p < end && *p != ';'; p++) {
        int digit = is_digit(*p) ? *p - '0' : (*p | 32) >= 'a' ? (*p | 32) - 'a' + 10 : base;
        if (digit >= base || (code = code * base + digit) > 0x10FFFF) return -1;
    }
    if (p == first || p == end) return -1;
    *at = p + 1;
    return code;
}

/* The commonest references, placed by two of their bytes so that finding one takes no branch. */
typedef struct { char spelling[8]; byte size, meaning; } Entity;
#define SLOT(second, fourth) (((second) ^ (fourth)) & 31)
static const Entity entities[32] = {
    [SLOT('l', ';')] = {"&lt;", 4, '<'},    [SLOT('g', ';')] = {"&gt;", 4, '>'},
    [SLOT('q', 'o')] = {"&quot;", 6, '"'},  [SLOT('a', 'o')] = {"&apos;", 6, '\''},
    [SLOT('#', 'A')] = {"&#xA;", 5, '\n'},  [SLOT('#', 'D')] = {"&#xD;", 5, '\r'},
    [SLOT('a', 'p')] = {"&amp;", 5, '&'},
};

enum { BLOCK = 64 };

#ifdef SIMD
static inline uint64_t special_bytes(cursor p) {
    uint64_t found = 0;
    for (int i = 0; i < BLOCK; i += 16)
        found |= (uint64_t)MASK(EQUAL(LOAD(p + i), '&') | BELOW(LOAD(p + i), ' ')) << i;
    return found;
}

/* Decode plain ASCII and `entities` a block at a time, up to anything else. Bodies have an entity
 * every few words, so it pays to copy too much and then write over it. */
static inline cursor decode_common(cursor p, cursor end, cursor limit, byte **to) {
    byte *out = *to;
    while (p < end && limit - p >= 2 * BLOCK) {
        cursor block = p, stop = end - p < BLOCK ? end : p + BLOCK;
        uint64_t special = special_bytes(p) & UINT64_MAX >> (BLOCK - (stop - p));
        for (; special; special &= special - 1) {
            cursor at = block + __builtin_ctzll(special);
            memcpy(out, p, BLOCK);
            out += at - p;
            const Entity *entity = &entities[SLOT(at[1], at[3])];
            uint64_t have, want;
            memcpy(&have, at, 8);
            memcpy(&want, entity->spelling, 8);
            /* The shift leaves only the bytes that the entity has. */
            if (!entity->size || (have ^ want) << (64 - 8 * entity->size)) {
                *to = out;
                return at;
            }
            *out++ = entity->meaning;
            p = at + entity->size;
        }
        if (p < stop) {
            memcpy(out, p, BLOCK);
            out += stop - p;
            p = stop;
        }
    }
    *to = out;
    return p;
}
#else
#define decode_common(p, end, limit, to) ((void)(limit), p)
#endif

/* Write the text of [p, end) and return where it ends, or NULL if it is unreadable. Text never
 * grows, but `out` needs BLOCK spare bytes. Bytes up to `limit` may be read. */
static byte *decode(cursor p, cursor end, cursor limit, byte *out, int64_t *lone_surrogates) {
    int64_t lone = 0;
    while ((p = decode_common(p, end, limit, &out)) < end) {
        if (*p == '&') {
            const Entity *entity = end - p > 3 ? &entities[SLOT(p[1], p[3])] : entities;
            if (entity->size && take(&p, end, entity->spelling, entity->size)) {
                *out++ = entity->meaning;
                continue;
            }
            int32_t code = numeric_reference(&p, end);
            if (code < 0) return NULL;
            if (code >= 0xD800 && code < 0xE000) {
                cursor next = p;
                int32_t low = code < 0xDC00 ? numeric_reference(&next, end) : -1;
                if (low >= 0xDC00 && low < 0xE000) {
                    code = 0x10000 + ((code - 0xD800) << 10) + (low - 0xDC00);
                    p = next;
                } else {
                    code = 0xFFFD;
                    lone++;
                }
            }
            out = put_utf8(out, code);
        } else if (*p >= 0x80) {
            do {
                int size = sequence_size(p, end);
                if (!size) return NULL;
                while (size--) *out++ = *p++;
            } while (p < end && *p >= 0x80);
        } else if (*p >= ' ') *out++ = *p++;
        else if (TAKE("\r\n") || TAKE("\r") || TAKE("\n") || TAKE("\t")) *out++ = ' ';
        else *out++ = *p++;
    }
    *lone_surrogates += lone;
    return out;
}

static inline bool parse_int(cursor p, cursor end, int64_t *value) {
    bool negative = TAKE("-");
    if (!negative) TAKE("+");
    while (end - p > 19 && *p == '0') p++;
    if (p == end || end - p > 19) return false;
    uint64_t size = 0;
    for (; p < end; p++) {
        if (!is_digit(*p)) return false;
        size = size * 10 + (*p - '0');
    }
    *value = (int64_t)(negative ? 0 - size : size);
    return size <= (uint64_t)INT64_MAX + negative;
}

static inline bool is_word(cursor p, cursor end, const char *lower) {
    while (p < end && *lower && (*p | 32) == *lower) p++, lower++;
    return p == end && !*lower;
}

static inline bool parse_bool(cursor p, cursor end, int64_t *value) {
    *value = is_word(p, end, "true") || (end - p == 1 && *p == '1');
    return *value || is_word(p, end, "false") || (end - p == 1 && *p == '0');
}

/* Step over two digits whose number is at most `most`. */
static inline bool pair(cursor *at, cursor end, int most, int *value) {
    cursor p = *at;
    if (end - p < 2 || !is_digit(p[0]) || !is_digit(p[1])) return false;
    *at += 2;
    return (*value = (p[0] - '0') * 10 + (p[1] - '0')) <= most;
}

#define PAIR(value, most) pair(&p, end, most, &value)

/* ISO 8601, as microseconds since 1970 in UTC. A finer time is refused, not rounded. */
static bool parse_time(cursor p, cursor end, int64_t *value) {
    static const int before[] = {0, 31, 59, 90, 120, 151, 181, 212, 243, 273, 304, 334, 365};
    int century, year, month, day, hour = 0, minute = 0, second = 0, micro = 0;
    if (!(PAIR(century, 99) && PAIR(year, 99) && TAKE("-") && PAIR(month, 12) && TAKE("-") &&
          PAIR(day, 31) && (century || year) && month && day))
        return false;
    int leap = (year ? year : century) % 4 == 0, past = century * 100 + year - 1;
    if (day > before[month] - before[month - 1] + (leap && month == 2)) return false;
    /* The days in `past` whole years, less those from the year 1 to 1970. */
    int64_t days = past * 365 + past / 4 - past / 100 + past / 400 - 719162;
    days += before[month - 1] + (leap && month > 2) + day - 1;
    if (TAKE("T") || TAKE(" ")) {
        if (!(PAIR(hour, 23) && TAKE(":") && PAIR(minute, 59))) return false;
        if (TAKE(":")) {
            if (!PAIR(second, 59)) return false;
            if (end - p > 1 && is_digit(p[1]) && TAKE(".")) {
                for (int i = 0; i < 6; i++)
                    micro = micro * 10 + (p < end && is_digit(*p) ? *p++ - '0' : 0);
                while (TAKE("0")) continue;
            }
        }
        int sign = TAKE("+") ? 1 : TAKE("-") ? -1 : 0, hours = 0, minutes = 0;
        if (!sign) TAKE("Z");
        else if (!(PAIR(hours, 23) && TAKE(":") && PAIR(minutes, 59))) return false;
        minute -= sign * (hours * 60 + minutes);
    }
    *value = (((days * 24 + hour) * 60 + minute) * 60 + second) * 1000000 + micro;
    return p == end;
}

/* The types that hold this value with nothing lost: `007` and `+1` are not numbers. */
static int possible_types(cursor start, cursor end) {
    int64_t value;
    if (start == end) return CAN_BE_ANY;
    if (parse_time(start, end, &value)) return CAN_BE_TIME;
    if (end - start > 1 && parse_bool(start, end, &value)) return CAN_BE_BOOL;
    cursor first = start + (*start == '-'), p = skip_digits(first, end);
    if (p == first || (*first == '0' && p - first > 1)) return 0;
    int as_float = p - first <= 15 ? CAN_BE_FLOAT : 0;
    if (p == end) return as_float | (parse_int(start, end, &value) ? CAN_BE_INT : 0);
    if (end - p > 1 && *p == '.' && is_digit(p[1])) p = skip_digits(p + 1, end);
    if (TAKE("e") || TAKE("E")) {
        if (!TAKE("-")) TAKE("+");
        first = p;
        p = skip_digits(first, end);
        if (p == first || p - first > 3 || (p - first == 3 && *first > '2')) return 0;
    }
    return p == end ? as_float : 0;
}
