/* One escaper for each format, so that users' text stays text. */
#ifndef OG_RENDER_ESCAPE_H
#define OG_RENDER_ESCAPE_H

#include "base/text.h"

enum { OG_PLAIN_ROOM = 48 };
extern const bool og_plain_bytes[256];

/* Most labels are short and have nothing that any format escapes. This copies such a one to `to`,
 * which has OG_PLAIN_ROOM bytes, and gives its end. For any other it gives NULL. */
static inline char *og_copy_plain(char *to, const char *text) {
    size_t length = 0;
    for (; length < OG_PLAIN_ROOM && og_plain_bytes[(unsigned char)text[length]]; length++)
        to[length] = text[length];
    return text[length] || length == 0 || *text == '-' ? NULL : to + length;
}

/* With its quotation marks. */
void og_escape_json(og_text *out, const char *text);
/* For HTML and SVG, in content or in a quoted attribute. */
void og_escape_markup(og_text *out, const char *text);
/* Without control characters, and on one line. */
void og_escape_terminal(og_text *out, const char *text);

/* One field. A spreadsheet would run text that starts with = + - @, a tab or a carriage return, so
 * unless it is a plain number such text gets an apostrophe in front. So does text that has only
 * apostrophes before such a start, which lets a reader undo the guard exactly. */
void og_escape_csv(og_text *out, const char *text);

#endif
