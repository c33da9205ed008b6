/* RFC 4180, with the leniency that hand-edited files need: a quote is special only at the start of
 * a field, and a stray one inside a quoted field on one line is part of the text. */
#include "io/records.h"

#include <glib.h>
#include <pthread.h>

#include "base/kernel.h"

enum { DOUBLED = 1 << 30 }; /* marks a length, until the record is whole */

/* For each set of eight bits: where they stand, and how many they are. */
typedef struct {
    uint32_t places[256][8];
    uint8_t count[256];
} bit_table;

static bit_table bits;

static void fill_bits(void) {
    for (unsigned set = 0; set < 256; set++)
        for (uint8_t bit = 0; bit < 8; bit++)
            if (set >> bit & 1)
                bits.places[set][bits.count[set]++] = bit;
}

/* Eight bytes at a time, with no branch that depends on the text. */
OG_KERNEL static size_t find_marks(const char *bytes, uint32_t size, char delimiter,
                                   uint32_t *restrict marks) {
    enum { STRETCH = 1024 };
    char other = delimiter == ' ' ? '\t' : '"';
    size_t count = 0;
    for (uint32_t first = 0; first < size; first += STRETCH) {
        uint8_t special[STRETCH];
        size_t length = size - first < STRETCH ? (size - first + 7) / 8 * 8 : STRETCH;
        const char *text = bytes + first;
        for (size_t i = 0; i < length; i++)
            special[i] =
                (uint8_t)((text[i] == delimiter) + ((text[i] == other) | (text[i] == '"')) +
                          (text[i] == '\n') + (text[i] == '\r'));
        for (uint32_t i = 0; i < length; i += 8) {
            uint64_t flags;
            memcpy(&flags, special + i, sizeof flags);
            size_t set = GUINT64_FROM_LE(flags) * 0x0102040810204080U >> 56;
#pragma GCC unroll 1
            for (size_t j = 0; j < 8; j++)
                marks[count + j] = first + i + bits.places[set][j];
            count += bits.count[set];
        }
    }
    return count;
}

void og_records_start(og_records *records, char *bytes, size_t size, bool ended, uint32_t *marks) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, fill_bits);
    size_t count = find_marks(bytes, (uint32_t)size, records->delimiter, marks);
    marks[count] = (uint32_t)size;
    records->bytes = bytes;
    records->ended = ended;
    records->size = (uint32_t)size;
    records->at = 0;
    records->marks = marks;
    records->next_mark = 0;
    records->n_marks = count;
}

static bool ends_line(const char *at) {
    return *at == '\n' || (*at == '\r' && at[1] != '\n');
}

static bool only_spaces(const char *bytes, uint32_t from, uint32_t to) {
    while (from < to && bytes[from] == ' ')
        from++;
    return from == to;
}

typedef enum { CLOSED, LITERAL, UNFINISHED, UNCLOSED } quoting;

/* From the opening quote at `*mark`, moves to the mark that ends the field. */
static quoting read_quoted(const og_records *records, const uint32_t **mark, og_span *field,
                           size_t *lines) {
    const char *bytes = records->bytes;
    uint32_t start = **mark + 1, doubled = 0;
    size_t inside = 0;
    bool stray = false;
    for (const uint32_t *at = *mark + 1; *at < records->size; at++) {
        if (bytes[*at] != '"') {
            if (stray && (bytes[*at] == '\n' || bytes[*at] == '\r'))
                return LITERAL;
            inside += ends_line(bytes + *at);
        } else if (bytes[*at + 1] == '"') {
            doubled = DOUBLED;
            at++;
        } else if (bytes[at[1]] != '"' && only_spaces(bytes, *at + 1, at[1])) {
            *field = (og_span){start, (*at - start) | doubled};
            *mark = at + 1;
            *lines += inside;
            return CLOSED;
        } else if (at[1] == records->size && !records->ended) {
            return UNFINISHED;
        } else if (inside > 0) {
            return UNCLOSED;
        } else {
            stray = true;
        }
    }
    return !records->ended ? UNFINISHED : stray ? LITERAL : UNCLOSED;
}

static void halve_quotes(char *bytes, og_span *field) {
    char *from = bytes + field->start, *end = from + (field->length & ~DOUBLED), *to = from;
    for (; from < end; from++) {
        *to++ = *from;
        from += *from == '"' && from + 1 < end && from[1] == '"';
    }
    field->length = (uint32_t)(to - (bytes + field->start));
}

og_record_result og_records_next(og_records *records, og_span *fields, size_t *count) {
    const char *bytes = records->bytes, delimiter = records->delimiter;
    const uint32_t *mark = records->marks + records->next_mark;
    uint32_t start = records->at, flags = 0;
    size_t n = 0, lines = 1;
    if (start >= records->size)
        return OG_RECORD_NONE;
    for (;; start = *mark++ + 1) {
        if (delimiter != ' ')
            for (; bytes[*mark] == delimiter; start = *mark++ + 1)
                fields[n++] = (og_span){start, *mark - start};
        quoting quote = LITERAL;
        if (bytes[*mark] == '"' && only_spaces(bytes, start, *mark)) {
            records->quote_line = records->line + lines - 1;
            quote = read_quoted(records, &mark, &fields[n], &lines);
        }
        if (quote == UNFINISHED || quote == UNCLOSED)
            return quote == UNCLOSED ? OG_RECORD_OPEN_QUOTE : OG_RECORD_NONE;
        while (bytes[*mark] == '"')
            mark++;
        if (quote == CLOSED)
            flags |= fields[n++].length;
        else if (*mark > start || (delimiter != ' ' && (n > 0 || bytes[*mark] == delimiter)))
            fields[n++] = (og_span){start, *mark - start};
        if (*mark == records->size || bytes[*mark] == '\n' || bytes[*mark] == '\r')
            break;
    }
    if (!records->ended && *mark + (bytes[*mark] == '\r') >= records->size)
        return OG_RECORD_NONE;
    mark += bytes[*mark] == '\r' && bytes[*mark + 1] == '\n';
    for (size_t i = 0; flags & DOUBLED && i < n; i++)
        if (fields[i].length & DOUBLED)
            halve_quotes(records->bytes, &fields[i]);
    records->at = *mark + (*mark < records->size);
    records->next_mark = (size_t)(mark - records->marks) + (*mark < records->size);
    records->line += lines;
    *count = n;
    return OG_RECORD_READ;
}
