/* SpreadsheetML (ECMA-376, part 1), zipped by libzip. The XML comes from ogive's own escaper and
 * number formatter, so every write is checked and can be cancelled. */
#include "io/xlsx_out.h"

#include "io/deflated.h"
#include "io/xlsx_sheet.h"
#include "io/zip_file.h"

#define RELATION OG_XLSX_SCHEMAS "officeDocument/2006/relationships"
#define RELATIONSHIPS                                                                              \
    OG_XML "<Relationships xmlns=\"" OG_XLSX_SCHEMAS "package/2006/relationships\">"
#define TYPE "application/vnd.openxmlformats-officedocument.spreadsheetml."

enum {
    SHEET_ROWS = 1048575, /* Excel's limit, less the header */
    NAME_LENGTH = 26,     /* Excel's 31, less room for a number */
    FIRST_DOS_DATE = 1 << 5 | 1,
};

/* Style 1 is bold, and style 2 wraps. */
static const char styles[] = OG_XML
    "<styleSheet xmlns=\"" OG_XLSX_MAIN "\"><fonts count=\"2\">"
    "<font><sz val=\"11\"/><name val=\"Calibri\"/></font>"
    "<font><b/><sz val=\"11\"/><name val=\"Calibri\"/></font></fonts>"
    "<fills count=\"2\"><fill><patternFill patternType=\"none\"/></fill>"
    "<fill><patternFill patternType=\"gray125\"/></fill></fills>"
    "<borders count=\"1\"><border><left/><right/><top/><bottom/><diagonal/></border></borders>"
    "<cellStyleXfs count=\"1\"><xf numFmtId=\"0\" fontId=\"0\" fillId=\"0\" borderId=\"0\"/>"
    "</cellStyleXfs><cellXfs count=\"3\">"
    "<xf numFmtId=\"0\" fontId=\"0\" fillId=\"0\" borderId=\"0\" xfId=\"0\"/>"
    "<xf numFmtId=\"0\" fontId=\"1\" fillId=\"0\" borderId=\"0\" xfId=\"0\" applyFont=\"1\"/>"
    "<xf numFmtId=\"0\" fontId=\"0\" fillId=\"0\" borderId=\"0\" xfId=\"0\" "
    "applyAlignment=\"1\"><alignment vertical=\"top\" wrapText=\"1\"/></xf></cellXfs>"
    "<cellStyles count=\"1\"><cellStyle name=\"Normal\" xfId=\"0\" builtinId=\"0\"/>"
    "</cellStyles></styleSheet>";

static const char package_relations[] =
    RELATIONSHIPS "<Relationship Id=\"rId1\" Type=\"" RELATION "/officeDocument\" "
                  "Target=\"xl/workbook.xml\"/></Relationships>";

typedef struct {
    og_staging *staging;
    const og_run *run;
    zip_t *zip;
    og_deflater *deflater;
    og_text types, workbook, relations; /* the parts that list the sheets */
    size_t sheets;
    og_error *error;
    og_status ticked;
} book;

static og_status zip_failure(const book *work) {
    zip_error_t *cause = zip_get_error(work->zip);
    if (zip_error_system_type(cause) == ZIP_ET_SYS && zip_error_code_system(cause) != 0)
        return og_cannot_write(work->staging->shown, zip_error_code_system(cause), work->error);
    return OG_FAIL(work->error, "Cannot write '%s': %s.", work->staging->shown,
                   zip_error_strerror(cause));
}

/* With a fixed date and mode, so that the same results give the same bytes. */
static og_status add_part(book *work, const char *name, size_t lines, og_row_writer *write,
                          const void *context) {
    zip_source_t *source = NULL;
    OG_TRY(og_pool_check(work->staging->pool, work->error));
    OG_TRY(og_deflate_rows(work->deflater, lines, write, context, work->zip, &source, work->error));
    zip_int64_t index = source ? zip_file_add(work->zip, name, source, 0) : -1;
    if (index < 0)
        zip_source_free(source);
    if (index < 0 || zip_file_set_dostime(work->zip, index, 0, FIRST_DOS_DATE, 0) ||
        zip_file_set_external_attributes(work->zip, index, 0, ZIP_OPSYS_DOS, 0))
        return zip_failure(work);
    return OG_OK;
}

static void put_whole(og_text *out, const void *text, size_t line) {
    (void)line;
    og_put(out, text);
}

static og_status add_text(book *work, const char *name, const char *text) {
    return add_part(work, name, 1, put_whole, text);
}

/* A table too long for one sheet goes on in "measures 2" and so on. */
static og_status add_table(book *work, const og_table *table) {
    og_pool *pool = work->staging->pool;
    for (size_t first = 0; first == 0 || first < table->rows; first += SHEET_ROWS) {
        size_t id = ++work->sheets, left = table->rows - first;
        const char *file = og_pool_format(pool, "sheet%zu.xml", id);
        og_text_add(&work->types,
                    "<Override PartName=\"/xl/worksheets/%s\" ContentType=\"" TYPE
                    "worksheet+xml\"/>",
                    file);
        og_text_add(&work->relations,
                    "<Relationship Id=\"rId%zu\" Type=\"" RELATION
                    "/worksheet\" Target=\"worksheets/%s\"/>",
                    id, file);
        og_text_add(&work->workbook, "<sheet name=\"%.*s%s\" sheetId=\"%zu\" r:id=\"rId%zu\"/>",
                    NAME_LENGTH, table->name,
                    first ? og_pool_format(pool, " %zu", first / SHEET_ROWS + 1) : "", id, id);
        const char *part_name = og_pool_format(pool, "xl/worksheets/%s", file);
        og_xlsx_sheet sheet =
            og_xlsx_sheet_new(table, first, left < SHEET_ROWS ? left : SHEET_ROWS, pool);
        OG_TRY(add_part(work, part_name, sheet.rows + 1, og_xlsx_put_line, &sheet));
    }
    return OG_OK;
}

static int is_cancelled(zip_t *zip, void *context) {
    (void)zip;
    book *work = context;
    if (work->ticked == OG_OK)
        work->ticked = og_run_tick(work->run, "Writing", 0, 0, work->error);
    return work->ticked != OG_OK;
}

static og_status fill_book(book *work, const og_report *report) {
    og_text_add(&work->types, OG_XML
                "<Types xmlns=\"" OG_XLSX_SCHEMAS
                "package/2006/content-types\"><Default Extension=\"rels\" "
                "ContentType=\"application/vnd.openxmlformats-package.relationships+xml\"/>"
                "<Default Extension=\"xml\" ContentType=\"application/xml\"/>"
                "<Override PartName=\"/xl/workbook.xml\" ContentType=\"" TYPE "sheet.main+xml\"/>"
                "<Override PartName=\"/xl/styles.xml\" ContentType=\"" TYPE "styles+xml\"/>");
    og_text_add(&work->workbook, OG_XML "<workbook xmlns=\"" OG_XLSX_MAIN "\" xmlns:r=\"" RELATION
                                        "\"><bookViews><workbookView/></bookViews><sheets>");
    og_text_add(&work->relations, RELATIONSHIPS "<Relationship Id=\"rId0\" Type=\"" RELATION
                                                "/styles\" Target=\"styles.xml\"/>");
    if (report->n_findings > 0 || report->n_tables == 0)
        OG_TRY(add_table(work, report->findings_table));
    for (size_t t = 0; t < report->n_tables; t++)
        OG_TRY(add_table(work, report->tables[t]));
    og_text_add(&work->types, "</Types>");
    og_text_add(&work->workbook, "</sheets></workbook>");
    og_text_add(&work->relations, "</Relationships>");
    OG_TRY(add_text(work, "[Content_Types].xml", og_text_string(&work->types)));
    OG_TRY(add_text(work, "_rels/.rels", package_relations));
    OG_TRY(add_text(work, "xl/workbook.xml", og_text_string(&work->workbook)));
    OG_TRY(add_text(work, "xl/_rels/workbook.xml.rels", og_text_string(&work->relations)));
    OG_TRY(add_text(work, "xl/styles.xml", styles));
    if (zip_register_cancel_callback_with_state(work->zip, is_cancelled, NULL, work) != 0 ||
        zip_close(work->zip) != 0)
        return work->ticked != OG_OK ? work->ticked : zip_failure(work);
    return OG_OK;
}

og_status og_xlsx_write(const og_report *report, og_staging *staging, const char *name,
                        og_error *error) {
    og_text empty = {.pool = staging->pool};
    og_team team;
    og_run run = og_run_with_team(&report->run, &team);
    book work = {staging, &run,  NULL, og_deflater_new(&run, staging->pool), empty, empty, empty,
                 0,       error, OG_OK};
    const char *path = og_staging_add(staging, name);
    OG_TRY(og_pool_check(staging->pool, error));
    work.zip = og_zip_create(staging, path);
    if (!work.zip)
        return OG_FAIL(error, "Cannot write '%s': the workbook could not be begun.",
                       staging->shown);
    og_status status = fill_book(&work, report);
    if (status != OG_OK)
        zip_discard(work.zip);
    og_team_end(&team);
    og_deflater_free(work.deflater);
    return status;
}
