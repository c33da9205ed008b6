#include "io/xlsx_sheet.h"

#include "render/escape.h"
#include "render/unicode.h"

enum {
    CELL_BYTES = 32767, /* Excel's limit in characters, so a safe one in bytes */
    SNIPPET_SIZE = 16,
    CELL_ROOM = 80 + OG_NUMBER_ROOM + OG_PLAIN_ROOM
};

/* Copied whole, which is quicker than by its length. */
typedef struct {
    char bytes[OG_NUMBER_ROOM];
    size_t length;
} snippet;

struct og_sheet_column {
    og_table_column data;
    og_type type;
    snippet letters, opening;
};

static inline char *paste(char *to, const snippet *text) {
    memcpy(to, text->bytes, SNIPPET_SIZE);
    return to + text->length;
}

static snippet column_letters(size_t column) {
    snippet letters = {0};
    for (column++; column > 0; column = (column - 1) / 26) {
        memmove(letters.bytes + 1, letters.bytes, letters.length++);
        letters.bytes[0] = (char)('A' + (column - 1) % 26);
    }
    return letters;
}

og_xlsx_sheet og_xlsx_sheet_new(const og_table *table, size_t first, size_t rows, og_pool *pool) {
    struct og_sheet_column *columns = OG_NEW(pool, struct og_sheet_column, table->n_columns);
    for (size_t c = 0; columns && c < table->n_columns; c++) {
        struct og_sheet_column *own = &columns[c];
        *own = (struct og_sheet_column){.data = table->columns[c],
                                        .type = og_table_column_type(table, c),
                                        .letters = column_letters(c)};
        char *end = paste(og_copy(own->opening.bytes, "<c r=\""), &own->letters);
        own->opening.length = (size_t)(end - own->opening.bytes);
    }
    return (og_xlsx_sheet){table, first, rows, columns};
}

static double bytes_of(uint32_t character) {
    return 1 + (character >= 0x80) + (character >= 0x800) + (character >= 0x10000);
}

/* Spreadsheets read _x0041_ as "A", unless its underscore is itself written that way. */
static void put_string(og_text *out, const char *text) {
    if (strlen(text) > CELL_BYTES)
        text = og_string_shorten(out->pool, text, CELL_BYTES, bytes_of);
    /* Only where it is needed, since R's openxlsx takes the attribute for part of the text. */
    bool padded = *text && (strchr(" \n", *text) || strchr(" \n", text[strlen(text) - 1]));
    og_put(out, " t=\"inlineStr\"><is>");
    og_put(out, padded ? "<t xml:space=\"preserve\">" : "<t>");
    for (const char *mark; (mark = strstr(text, "_x")); text = mark + 1) {
        og_escape_markup(out, og_pool_text(out->pool, text, (size_t)(mark - text)));
        bool code = strspn(mark + 2, "0123456789ABCDEFabcdef") == 4 && mark[6] == '_';
        og_put(out, code ? "_x005F_" : "_");
    }
    og_escape_markup(out, text);
    og_put(out, "</t></is></c>");
}

static void put_head(og_text *out, const og_xlsx_sheet *sheet) {
    const og_table *table = sheet->table;
    og_text_add(out,
                OG_XML "<worksheet xmlns=\"" OG_XLSX_MAIN "\"><dimension ref=\"A1:%s%zu\"/>"
                       "<sheetViews><sheetView workbookViewId=\"0\"><pane ySplit=\"1\" "
                       "topLeftCell=\"A2\" activePane=\"bottomLeft\" state=\"frozen\"/></sheetView>"
                       "</sheetViews><cols>",
                sheet->columns[table->n_columns - 1].letters.bytes, sheet->rows + 1);
    for (size_t c = 0; c < table->n_columns; c++) {
        size_t width = strlen(table->columns[c].name) + 3;
        width = table->columns[c].flags & OG_COLUMN_PROSE ? 70 : width < 14 ? 14 : width;
        og_text_add(out, "<col min=\"%zu\" max=\"%zu\" width=\"%zu\" customWidth=\"1\"/>", c + 1,
                    c + 1, width);
    }
    og_put(out, "</cols><sheetData><row r=\"1\">");
    for (size_t c = 0; c < table->n_columns; c++) {
        og_text_add(out, "<c r=\"%s1\" s=\"1\"", sheet->columns[c].letters.bytes);
        put_string(out, table->columns[c].name);
    }
}

/* Every cell has its reference, which is optional and doubles the cost, because R's openxlsx needs
 * it. */
static inline char *open_cell(char *to, const struct og_sheet_column *column, const snippet *line) {
    return paste(paste(to, &column->opening), line);
}

static inline char *write_number_cell(char *to, const struct og_sheet_column *column, size_t row,
                                      const snippet *line) {
    double value = og_stored_number(&column->data, row);
    if (isnan(value))
        return to;
    to = open_cell(to, column, line);
    to = column->type == OG_BOOLEAN ? og_copy(to, "\" t=\"b\"><v>") : og_copy(to, "\"><v>");
    return og_copy(og_number_write(to, value), "</v></c>");
}

static void put_text_cell(og_text *out, char *to, const struct og_sheet_column *column,
                          const char *text, const snippet *line) {
    to = open_cell(to, column, line);
    to = column->data.flags & OG_COLUMN_PROSE ? og_copy(to, "\" s=\"2\"") : og_copy(to, "\"");
    char *end = og_copy_plain(og_copy(to, " t=\"inlineStr\"><is><t>"), text);
    og_put_until(out, end ? og_copy(end, "</t></is></c>") : to);
    if (!end)
        put_string(out, text);
}

static void put_cells(og_text *out, const og_xlsx_sheet *sheet, size_t line) {
    snippet number = {0};
    number.length = (size_t)(og_number_write(number.bytes, (double)(line + 1)) - number.bytes);
    const struct og_sheet_column *column = sheet->columns, *end = column + sheet->table->n_columns;
    size_t row = sheet->first + line - 1, room = (sheet->table->n_columns + 1) * CELL_ROOM;
    char *to = og_put_room(out, room);
    if (to)
        to = og_copy(paste(og_copy(to, "<row r=\""), &number), "\">");
    for (const char *text; to && column < end; column++) {
        if (column->type != OG_TEXT) {
            to = write_number_cell(to, column, row, &number);
        } else if ((text = og_stored_text(&column->data, row))) {
            put_text_cell(out, to, column, text, &number);
            to = og_put_room(out, room);
        }
    }
    if (to)
        og_put_until(out, to);
}

void og_xlsx_put_line(og_text *out, const void *sheet, size_t line) {
    if (line == 0)
        put_head(out, sheet);
    else
        put_cells(out, sheet, line);
    og_put(out, "</row>");
    if (line == ((const og_xlsx_sheet *)sheet)->rows)
        og_put(out, "</sheetData></worksheet>");
}
