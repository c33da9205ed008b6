/* A table as the XML of a worksheet (ECMA-376, part 1). */
#ifndef OG_IO_XLSX_SHEET_H
#define OG_IO_XLSX_SHEET_H

#include "render/stream.h"
#include "report/table.h"

#define OG_XML "<?xml version=\"1.0\" encoding=\"UTF-8\" standalone=\"yes\"?>\n"
#define OG_XLSX_SCHEMAS "http://schemas.openxmlformats.org/"
#define OG_XLSX_MAIN OG_XLSX_SCHEMAS "spreadsheetml/2006/main"

typedef struct {
    const og_table *table;
    size_t first, rows;
    struct og_sheet_column *columns;
} og_xlsx_sheet;

/* Check the pool. */
og_xlsx_sheet og_xlsx_sheet_new(const og_table *table, size_t first, size_t rows, og_pool *pool);
/* An og_row_writer for lines 0..rows, of which the first is the header. Together they make the
 * whole document. Cells use style 1 for bold and style 2 to wrap. */
void og_xlsx_put_line(og_text *out, const void *sheet, size_t line);

#endif
