#include "base/text.h"

#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

static char *room(og_text *text, size_t length) {
    char *bytes =
        og_pool_reserve(text->pool, text->bytes, &text->capacity, text->length + length + 1, 1);
    if (!bytes)
        return NULL;
    text->bytes = bytes;
    text->length += length;
    bytes[text->length] = '\0';
    return bytes + text->length - length;
}

void og_text_append(og_text *text, const char *bytes, size_t length) {
    char *end = room(text, length);
    if (end && length > 0)
        memcpy(end, bytes, length);
}

void og_text_add(og_text *text, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char brief[512];
    int length = vsnprintf(brief, sizeof brief, format, arguments);
    va_end(arguments);
    char *end = length > 0 ? room(text, (size_t)length) : NULL;
    if (!end)
        return;
    if (length < (int)sizeof brief) {
        memcpy(end, brief, (size_t)length);
        return;
    }
    va_start(arguments, format);
    vsnprintf(end, (size_t)length + 1, format, arguments);
    va_end(arguments);
}

void og_text_add_listed(og_text *text, const char *entry, size_t index, size_t count, size_t most) {
    if (index < most)
        og_text_add(text, "%s%s", index == 0 ? "" : index + 1 == count ? " and " : ", ", entry);
    if (index + 1 == most && count > most)
        og_text_add(text, " and %s more", og_count_text(text->pool, count - most));
}

void og_text_add_entry(og_text *list, const char *entry) {
    if (list->length > 0)
        og_text_append(list, ",", 1);
    for (; *entry; entry++) {
        if (*entry == ',' || *entry == '\\')
            og_text_append(list, "\\", 1);
        og_text_append(list, entry, 1);
    }
}

const char *og_text_string(const og_text *text) {
    return text->bytes ? text->bytes : "";
}

const char *og_shell_word(og_pool *pool, const char *word) {
    static const char plain[] =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+=.,:/@";
    if (*word && !word[strspn(word, plain)])
        return word;
    og_text quoted = {.pool = pool};
    og_text_append(&quoted, "'", 1);
    for (; *word; word++)
        og_text_append(&quoted, *word == '\'' ? "'\\''" : word, *word == '\'' ? 4 : 1);
    og_text_append(&quoted, "'", 1);
    return og_text_string(&quoted);
}

const char *og_count_text(og_pool *pool, size_t count) {
    char digits[32];
    size_t start = sizeof digits;
    for (int place = 0; place == 0 || count > 0; place++, count /= 10) {
        if (place > 0 && place % 3 == 0)
            digits[--start] = ',';
        digits[--start] = (char)('0' + count % 10);
    }
    return og_pool_text(pool, digits + start, sizeof digits - start);
}

const char *og_plural(size_t count) {
    return count == 1 ? "" : "s";
}

static bool take_sign(const char **at, const char *end) {
    bool negative = *at < end && **at == '-';
    if (negative || (*at < end && **at == '+'))
        ++*at;
    return negative;
}

static bool is_digit(const char *at, const char *end) {
    return at < end && *at >= '0' && *at <= '9';
}

/* strtod follows the caller's locale, and also takes "nan" and hexadecimal. */
bool og_parse_number(const char *text, size_t length, double *value) {
    const char *at = text, *end = text + length;
    bool negative = take_sign(&at, end), seen = false, fraction = false;
    uint64_t digits = 0;
    long power = 0;
    for (; is_digit(at, end) || (at < end && *at == '.' && !fraction); at++) {
        if (*at == '.') {
            fraction = true;
            continue;
        }
        seen = true;
        bool kept = digits < UINT64_MAX / 20;
        if (kept)
            digits = digits * 10 + (uint64_t)(*at - '0');
        power += !kept - fraction;
    }
    if (seen && at < end && (*at == 'e' || *at == 'E')) {
        at++;
        bool down = take_sign(&at, end);
        long exponent = 0;
        for (seen = is_digit(at, end); is_digit(at, end) && exponent < 1000; at++)
            exponent = exponent * 10 + (*at - '0');
        power += down ? -exponent : exponent;
    }
    if (!seen || at != end)
        return false;
    double size = power == 0 ? 1 : pow(10, fabs((double)power));
    size = power < 0 ? (double)digits / size : (double)digits * size;
    *value = negative && size > 0 ? -size : size;
    return isfinite(size);
}

bool og_read_number(const char *text, double *value) {
    return og_parse_number(text, strlen(text), value);
}

static int lower(char letter) {
    return letter >= 'A' && letter <= 'Z' ? letter + ('a' - 'A') : letter;
}

bool og_same_word(const char *a, const char *b) {
    for (; *a && lower(*a) == lower(*b); a++)
        b++;
    return lower(*a) == lower(*b);
}

void og_list_add(og_list *list, og_pool *pool, const char *entry) {
    const char **entries =
        og_pool_reserve(pool, list->entries, &list->capacity, list->count + 1, sizeof *entries);
    if (!entries)
        return;
    list->entries = entries;
    entries[list->count++] = entry;
}

og_list og_list_split(og_pool *pool, const char *list) {
    og_list result = {0};
    char *to = OG_NEW(pool, char, strlen(list) + 1);
    for (const char *at = list; to && *at; at += *at == ',') {
        char *entry = to;
        for (at += strspn(at, " "); *at && *at != ','; at++) {
            at += at[0] == '\\' && (at[1] == ',' || at[1] == '\\');
            *to++ = *at;
        }
        while (to > entry && to[-1] == ' ')
            to--;
        *to++ = '\0';
        if (*entry)
            og_list_add(&result, pool, entry);
    }
    return result;
}
