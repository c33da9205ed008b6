#include <stdlib.h>

#include "data/plan/reading.h"

static void note_renamed(const og_reading *reading) {
    og_selection renamed = {OG_NEW(reading->pool, uint32_t, reading->scores.count), 0};
    for (size_t j = 0; renamed.indices && j < reading->scores.count; j++) {
        const og_field *field = og_field_at(reading, reading->scores, j);
        if (*field->column->name && strcmp(field->name, field->column->name) != 0)
            renamed.indices[renamed.count++] = field->index;
    }
    if (renamed.count > 0)
        og_reading_note(reading, "Columns with the same name were kept apart: %s.",
                        og_reading_names(reading, renamed, 4));
}

static og_status find_roles(og_reading *reading, og_error *error) {
    const og_data *data = reading->data;
    if (data->rows == 0 || data->n_columns == 0)
        return OG_REFUSE(
            error, "%s %s. It needs a row that names the columns, and rows of ratings below it.",
            data->source, data->n_columns ? "has no rows of data" : "is empty");
    for (size_t i = 0; i < data->notes.count; i++)
        og_reading_note(reading, "%s", data->notes.entries[i]);
    OG_TRY(og_lists_parse(reading, error));
    OG_TRY(og_fields_make(reading, error));
    if (!data->stated)
        og_rows_skip_summaries(reading);
    OG_TRY(og_rows_filter(reading, false, error));
    og_fields_profile(reading);
    OG_TRY(og_pool_check(reading->pool, error));
    return og_roles_find(reading, error);
}

static og_status make_ratings(og_reading *reading, const og_run *run, og_error *error) {

    OG_TRY(og_keys_make(reading, error));
    OG_TRY(og_rows_filter(reading, true, error));
    OG_TRY(og_keys_settle_blanks(reading, error));
    OG_TRY(og_rows_settle_repeats(reading, error));
    OG_TRY(og_groups_make(reading, error));
    og_fields_profile(reading);
    OG_TRY(og_scale_find(reading, error));
    reading->categories_list = og_categories_list(reading);
    OG_TRY(og_scores_assemble(reading, run, error));
    og_reading_describe_facets(reading);
    return og_ranges_check(reading, error);
}

static og_status make_stacked_ratings(og_reading *reading, const og_run *run, og_error *error) {
    og_data *stacked;
    og_reading inner;
    OG_TRY(og_data_new(reading->data->source, 0, &stacked, error));
    og_status status = og_stack(reading, stacked, &inner, error);
    if (status == OG_OK)
        status = make_ratings(&inner, run, error);
    if (status == OG_OK) {
        reading->categories_list = inner.categories_list;
        bool persons = reading->columns_are == OG_COLUMNS_PERSON;
        reading->plan->layout = persons ? "transposed" : "panel";
        reading->plan->row_unit =
            persons ? og_pool_format(&reading->ratings->pool, "%s, with a column for each person",
                                     reading->ratings->facets[1].name)
                    : "person, with columns that name the raters";
    }
    og_data_free(stacked);
    return status;
}

static og_status take_steps(og_reading *reading, const og_run *run, og_error *error) {
    reading->ratings->plan = reading->plan = OG_NEW(&reading->ratings->pool, og_plan, 1);
    if (!reading->plan)
        return OG_NO_MEMORY(error);
    OG_TRY(find_roles(reading, error));
    reading->all_scores = reading->scores;
    reading->all_scores.indices = og_pool_copy(reading->pool, reading->scores.indices,
                                               reading->scores.count, sizeof(uint32_t));
    OG_TRY(og_pool_check(reading->pool, error));
    if (reading->rater.count < 2)
        note_renamed(reading);
    bool stacks = reading->rater.count > 1 || reading->columns_are == OG_COLUMNS_PERSON;
    OG_TRY((stacks ? make_stacked_ratings : make_ratings)(reading, run, error));
    og_reading_account(reading);
    return OG_OK;
}

og_status og_ratings_read(const og_data *data, const og_read_options *options, const og_run *run,
                          og_ratings **ratings, og_error *error) {
    *ratings = calloc(1, sizeof **ratings);
    if (!*ratings)
        return OG_NO_MEMORY(error);
    og_pool scratch = {0};
    og_reading reading = {.data = data, .options = options, .pool = &scratch, .ratings = *ratings};
    og_team team;
    og_run shared = og_run_with_team(run, &team);
    og_status status = take_steps(&reading, &shared, error);
    og_team_end(&team);
    /* A refusal that a lack of memory led to is no fault of the file. */
    if (scratch.failed || (*ratings)->pool.failed)
        status = OG_NO_MEMORY(error);
    og_pool_free(&scratch);
    if (status != OG_OK) {
        og_ratings_free(*ratings);
        *ratings = NULL;
    }
    return status;
}
