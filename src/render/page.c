/* The report as one HTML file that needs nothing else. */
#include "render/page.h"

#include <stdlib.h>

#include "render/escape.h"
#include "render/render.h"
#include "render/stream.h"

enum { LEADING_FINDINGS = 6, PHONE_WIDTH = 288 };

static void put_asset(og_text *out, const char *tag, const char *const *parts) {
    og_text_add(out, "<%s>\n", tag);
    for (; *parts; parts++)
        og_put(out, *parts);
    og_text_add(out, "</%s>\n", tag);
}

/* The folders above the file are the writer's own affair, and the page may be mailed. */
static const char *file_name(const og_report *report) {
    const char *name = report->source ? report->source : "Ratings";
    for (const char *at = name; *at; at++)
        if ((*at == '/' || *at == '\\') && at[1])
            name = at + 1;
    return name;
}

static void put_head(og_text *out, const og_report *report) {
    og_put(out, "<!DOCTYPE html>\n<html lang=\"en-GB\">\n<head>\n<meta charset=\"utf-8\">\n"
                "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
                "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; "
                "style-src 'unsafe-inline'; script-src 'unsafe-inline'; img-src data:\">\n"
                "<meta name=\"generator\" content=\"ogive " OG_VERSION "\">\n"
                "<link rel=\"icon\" href=\"data:,\">\n");
    og_page_element(out, "<title>", file_name(report), ": ogive report</title>\n");
    put_asset(out, "style", og_page_style);
    og_put(out, "</head>\n<body>\n");
}

/* ---- Figures ---- */

/* A wide figure is laid out a second time for phones, where it would shrink past reading. */
static og_status draw_figure(og_text *out, const og_figure *figure, size_t number, og_pool *scratch,
                             og_error *error) {
    og_drawing drawing;
    OG_TRY(og_figure_draw(figure, 0, scratch, &drawing, error));
    bool wide = drawing.width > PHONE_WIDTH;
    og_put(out, wide ? "<figure class=\"wide\"" : "<figure");
    og_page_element(out, " data-name=\"", figure->name, "\">\n");
    og_text_add(out, "<h3><span>Figure %zu</span> ", number);
    og_page_element(out, "", figure->title, "</h3>\n");
    og_svg_put(out, figure, &drawing);
    if (wide) {
        OG_TRY(og_figure_draw(figure, PHONE_WIDTH, scratch, &drawing, error));
        og_svg_put(out, figure, &drawing);
    }
    og_page_element(out, "<figcaption>", figure->caption ? figure->caption : "",
                    "</figcaption>\n</figure>\n");
    return OG_OK;
}

/* Drawing fails only for want of memory. */
static void put_figure(og_text *out, const og_figure *figure, size_t number) {
    og_pool scratch = {0};
    og_error error;
    if (draw_figure(out, figure, number, &scratch, &error) != OG_OK)
        out->pool->failed = true;
    og_pool_free(&scratch);
}

/* ---- Sections ---- */

static bool in_page(const og_block *block) {
    return (block->where & OG_IN_PAGE) && !(block->table && block->table->rows == 0);
}

static bool is_shown(const og_section *section) {
    for (const og_block *block = section->first; section->title && block; block = block->next)
        if (in_page(block))
            return true;
    return false;
}

/* One block of a section, which can be written apart from the others. */
typedef struct {
    const og_section *section;
    const og_block *block;
    size_t figures; /* up to and with this one */
    bool first, last;
} piece;

static void put_piece(og_text *out, const void *pieces, size_t index) {
    piece own = ((const piece *)pieces)[index];
    if (own.first) {
        og_page_element(out, "<section id=\"", own.section->anchor, "\">\n");
        og_page_element(out, "<h2>", own.section->title, "</h2>\n");
        og_page_prose(out, "<p class=\"guide\">", own.section->guide, "</p>\n");
    }
    if (own.block->figure)
        put_figure(out, own.block->figure, own.figures);
    else if (own.block->table)
        og_page_table(out, own.block->table);
    else
        og_page_prose(out, "<p>", own.block->text, "</p>\n");
    og_put(out, own.last ? "</section>\n" : "");
}

static og_status send_sections(const og_report *report, og_pool *pool, const og_sink *sink,
                               og_error *error) {
    piece *pieces = NULL;
    size_t count = 0, capacity = 0, figures = 0;
    for (size_t s = OG_SECTION_INPUT + 1; s < OG_SECTIONS; s++) {
        const og_section *section = &report->sections[s];
        size_t first = count;
        for (const og_block *block = section->first; section->title && block; block = block->next) {
            if (!in_page(block))
                continue;
            pieces = og_pool_reserve(pool, pieces, &capacity, count + 1, sizeof *pieces);
            if (!pieces)
                return OG_NO_MEMORY(error);
            figures += block->figure != NULL;
            pieces[count] = (piece){section, block, figures, count == first, false};
            count++;
        }
        if (count > first)
            pieces[count - 1].last = true;
    }
    return og_stream_pieces(count, put_piece, pieces, &report->run, sink, error);
}

/* ---- The opening ---- */

/* The sentences show at once; the tables wait behind a click, so that the answers stay near. */
static void put_reading(og_text *out, const og_report *report) {
    const og_section *input = &report->sections[OG_SECTION_INPUT];
    og_page_element(out, "<header id=\"", input->anchor ? input->anchor : "input",
                    "\">\n<p class=\"kicker\">ogive report</p>\n");
    og_page_element(out, "<h1>", file_name(report), "</h1>\n");
    bool tables = false;
    for (const og_block *block = input->first; block; block = block->next) {
        og_page_prose(out, "<p>", in_page(block) ? block->text : NULL, "</p>\n");
        tables |= in_page(block) && block->table;
    }
    if (tables) {
        og_put(out, report->command == OG_INSPECT ? "<details open>" : "<details>");
        og_put(out, "<summary>More on how the file was read</summary>\n");
        og_page_prose(out, "<p class=\"guide\">", input->guide, "</p>\n");
        for (const og_block *block = input->first; block; block = block->next)
            if (in_page(block) && block->table)
                og_page_table(out, block->table);
        og_put(out, "</details>\n");
    }
    og_put(out, "</header>\n");
}

static void open_item(og_text *out, og_severity severity) {
    const og_signal *signal = og_severity_signal(severity);
    og_text_add(out,
                "<li class=\"%s\"><span class=\"sign\" role=\"img\" aria-label=\"%s\" "
                "title=\"%s\">%s</span><div>",
                signal->name, signal->word, signal->word, signal->sign);
}

static void put_evidence_link(og_text *out, const og_report *report, og_section_id id) {
    const og_section *section = &report->sections[id];
    if (!is_shown(section))
        return;
    og_page_element(out, " <a class=\"evidence\" href=\"#", section->anchor, "\">");
    og_page_element(out, "", section->title, "&nbsp;›</a>");
}

static void put_advice(og_text *out, const og_report *report, const og_finding *finding) {
    if (finding->advice && !og_answer_saying(report, finding->advice))
        og_page_prose(out, "<p class=\"advice\">", finding->advice, "</p>");
}

static void put_answers(og_text *out, const og_report *report) {
    og_put(out, "<ul class=\"answers\">\n");
    for (unsigned s = 0; s < OG_SECTIONS; s++) {
        const og_answer *answer = &report->answers[s];
        if (!answer->question || !answer->answer)
            continue;
        open_item(out, answer->severity);
        og_page_element(out, "<h2>", answer->question, "</h2>");
        og_page_prose(out, "<p>", answer->answer, "");
        put_evidence_link(out, report, s);
        og_put(out, "</p>");
        for (size_t i = 0; i < report->n_findings; i++)
            if (og_answer_saying(report, report->findings[i].message) == answer)
                put_advice(out, report, &report->findings[i]);
        og_put(out, "</div></li>\n");
    }
    og_put(out, "</ul>\n");
}

static void put_findings(og_text *out, const og_report *report) {
    size_t count = 0, shown = 0;
    for (size_t i = 0; i < report->n_findings; i++)
        count += !og_answer_saying(report, report->findings[i].message);
    if (count == 0)
        return;
    size_t leading = count <= LEADING_FINDINGS + 1 ? count : LEADING_FINDINGS;
    og_put(out, "<h2>Findings</h2>\n<ul class=\"findings\">\n");
    for (size_t i = 0; i < report->n_findings; i++) {
        const og_finding *finding = &report->findings[i];
        if (og_answer_saying(report, finding->message))
            continue;
        if (shown++ == leading)
            og_text_add(out,
                        "</ul>\n<details><summary>%zu more findings</summary>\n"
                        "<ul class=\"findings\">\n",
                        count - leading);
        open_item(out, finding->severity);
        og_page_prose(out, "<p>", finding->message, "");
        put_evidence_link(out, report, finding->section);
        og_put(out, "</p>");
        put_advice(out, report, finding);
        og_put(out, "</div></li>\n");
    }
    og_put(out, count > leading ? "</ul></details>\n" : "</ul>\n");
}

static void put_contents(og_text *out, const og_report *report) {
    og_put(out, "<nav aria-label=\"Sections\"><a href=\"#summary\">Summary</a>");
    for (size_t s = OG_SECTION_INPUT + 1; s < OG_SECTIONS; s++)
        if (is_shown(&report->sections[s])) {
            og_page_element(out, "<a href=\"#", report->sections[s].anchor, "\">");
            og_page_element(out, "", report->sections[s].title, "</a>");
        }
    og_put(out, "<a href=\"#methods\">Methods</a></nav>\n");
}

/* ---- The close ---- */

static int compare_strings(const void *a, const void *b) {
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

static void put_methods(og_text *out, const og_report *report) {
    og_put(out, "<section id=\"methods\">\n<h2>Methods</h2>\n"
                "<p class=\"guide\">A paragraph and references to paste into a paper.</p>\n");
    og_page_element(out, "<blockquote>\n<p>", og_text_string(&report->methods), "</p>\n");
    size_t count = report->references.count;
    const char **references =
        og_pool_copy(out->pool, report->references.entries, count, sizeof *references);
    if (references)
        qsort(references, count, sizeof *references, compare_strings);
    for (size_t i = 0; references && i < count; i++)
        og_page_element(out, "<p class=\"reference\">", references[i], "</p>\n");
    og_put(out, "</blockquote>\n");
    if (report->words.count > 0) {
        og_put(out, "<h3>The command</h3>\n<pre><code>ogive");
        for (size_t i = 0; i < report->words.count; i++)
            og_page_element(out, " ", og_shell_word(out->pool, report->words.entries[i]), "");
        og_put(out, "</code></pre>\n");
    }
    og_put(out, "</section>\n");
}

og_status og_page_write(const og_report *report, og_text *out, const og_sink *sink,
                        og_error *error) {
    put_head(out, report);
    put_contents(out, report);
    og_put(out, "<main>\n<div id=\"summary\">\n");
    put_reading(out, report);
    put_answers(out, report);
    put_findings(out, report);
    og_put(out, "</div>\n");
    OG_TRY(og_flush(out, sink, error));
    OG_TRY(send_sections(report, out->pool, sink, error));
    put_methods(out, report);
    og_put(out, "</main>\n");
    put_asset(out, "script", og_page_script);
    og_put(out, "</body>\n</html>\n");
    return og_flush(out, sink, error);
}
