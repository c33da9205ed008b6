#include "report/report.h"

#include <stdlib.h>
#include <string.h>

og_status og_report_new(og_report **report, og_error *error) {
    *report = calloc(1, sizeof **report);
    if (!*report)
        return OG_NO_MEMORY(error);
    (*report)->methods.pool = &(*report)->pool;
    return OG_OK;
}

void og_report_free(og_report *report) {
    if (report)
        og_pool_free(&report->pool);
    free(report);
}

void og_report_open(og_report *report, og_section_id section, const char *anchor, const char *title,
                    const char *guide) {
    report->sections[section].anchor = anchor;
    report->sections[section].title = title;
    report->sections[section].guide = guide;
}

static void add_block(og_report *report, og_section_id id, og_block contents) {
    og_section *section = &report->sections[id];
    og_block *block = og_pool_copy(&report->pool, &contents, 1, sizeof contents);
    if (!block)
        return;
    *(section->last ? &section->last->next : &section->first) = block;
    section->last = block;
}

void og_report_say(og_report *report, og_section_id section, unsigned where, const char *format,
                   ...) {
    va_list arguments;
    va_start(arguments, format);
    const char *text = og_pool_vformat(&report->pool, format, arguments);
    va_end(arguments);
    add_block(report, section, (og_block){.where = where, .text = text});
}

og_table *og_report_add_table(og_report *report, og_section_id section, unsigned where,
                              const char *name, const char *title, size_t rows) {
    og_table *table = og_table_new(&report->pool, name, title, rows);
    og_table **tables = og_pool_reserve(&report->pool, report->tables, &report->tables_capacity,
                                        report->n_tables + 1, sizeof(og_table *));
    if (tables)
        report->tables = tables;
    if (!table || !tables)
        return NULL;
    if (name)
        tables[report->n_tables++] = table;
    if (where)
        add_block(report, section, (og_block){.where = where, .table = table});
    return table;
}

og_table *og_report_add_slice(og_report *report, og_section_id section, unsigned where,
                              const og_table *table, const char *title, size_t first, size_t rows) {
    og_table *slice = table ? og_report_add_table(report, section, where, NULL, title, rows) : NULL;
    if (!slice)
        return NULL;
    slice->parent = table->name;
    slice->note = table->note;
    slice->interest = table->interest;
    slice->interest_column = table->interest_column;
    slice->interest_words = table->interest_words;
    for (size_t c = 0; c < table->n_columns; c++) {
        og_table_column column = table->columns[c];
        column.first += first * column.stride;
        og_table_add(slice, column);
    }
    return slice;
}

void og_report_add_figure(og_report *report, og_section_id section, const og_figure *figure) {
    if (figure)
        add_block(report, section, (og_block){.where = OG_IN_PAGE, .figure = figure});
}

void og_report_find(og_report *report, og_finding finding) {
    og_finding *findings =
        og_pool_reserve(&report->pool, report->findings, &report->findings_capacity,
                        report->n_findings + 1, sizeof finding);
    if (!findings)
        return;
    report->findings = findings;
    findings[report->n_findings++] = finding;
}

void og_report_cite(og_report *report, const char *reference) {
    for (size_t i = 0; i < report->references.count; i++)
        if (strcmp(report->references.entries[i], reference) == 0)
            return;
    og_list_add(&report->references, &report->pool, reference);
}

og_status og_report_finish(og_report *report, og_error *error) {
    static const char *const severities[] = {"problem", "warning", "note", "good"};
    og_finding *ordered = OG_NEW(&report->pool, og_finding, report->n_findings + 1);
    if (!ordered)
        return OG_NO_MEMORY(error);
    size_t count = 0;
    for (unsigned severity = OG_PROBLEM; severity <= OG_GOOD; severity++)
        for (size_t i = 0; i < report->n_findings; i++)
            if (report->findings[i].severity == severity)
                ordered[count++] = report->findings[i];
    report->findings = ordered;
    report->findings_capacity = count;

    og_table *table = og_table_new(&report->pool, "findings", "Findings", count);
    OG_COLUMN(table, ordered, code, "Code", 0);
    OG_LABEL_COLUMN(table, ordered, severity, "Severity", severities);
    OG_COLUMN(table, ordered, subject, "Subject", 0);
    OG_COLUMN(table, ordered, message, "Finding", 0);
    OG_COLUMN(table, ordered, advice, "Advice", 0);
    og_table_mark(table, "message advice", OG_COLUMN_PROSE);
    report->findings_table = table;
    return og_pool_check(&report->pool, error);
}

bool og_report_complete(const og_report *report) {
    return !report->incomplete;
}

const char *og_report_failures(const og_report *report) {
    return report->failures;
}

size_t og_report_tables(const og_report *report) {
    return report->n_tables;
}

const og_table *og_report_table_at(const og_report *report, size_t index) {
    return index < report->n_tables ? report->tables[index] : NULL;
}

const og_table *og_report_table(const og_report *report, const char *name) {
    for (size_t i = 0; i < report->n_tables; i++)
        if (strcmp(report->tables[i]->name, name) == 0)
            return report->tables[i];
    return NULL;
}

const og_table *og_report_findings(const og_report *report) {
    return report->findings_table;
}
