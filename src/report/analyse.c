/* Which steps each command runs. */
#include "report/analysis.h"
#include "report/fail_on.h"

static const struct {
    og_step *run;
    unsigned commands;
} steps[] = {
    {og_step_input, OG_READING},
    {og_step_omit, OG_MODELLING},
    {og_step_rasch, OG_MODELLING},
    {og_step_rasch_figures, OG_REPORT | OG_RASCH},
    {og_step_guidelines, OG_REPORT | OG_RASCH | OG_COLLAPSE},
    {og_step_directions, OG_REPORT | OG_RASCH},
    {og_step_collapse, OG_REPORT | OG_COLLAPSE},
    {og_step_mokken, OG_REPORT | OG_MOKKEN},
    {og_step_raters, OG_REPORT | OG_RATERS},
    {og_step_residuals, OG_REPORT | OG_RASCH | OG_RATERS},
};

static og_status run_steps(og_analysis *analysis, og_error *error) {
    og_report *report = analysis->report;
    const og_spec *spec = analysis->spec;
    report->command = spec->command;
    report->words = spec->words;
    report->run = spec->run;
    OG_TRY(og_fail_on_check(analysis, error));
    og_text_add(&report->methods, "Ratings were analysed with ogive %s. ", OG_VERSION);
    for (size_t i = 0; i < OG_LENGTH(steps); i++)
        if (steps[i].commands & spec->command) {
            OG_TRY(steps[i].run(analysis, error));
            OG_TRY(og_pool_check(&report->pool, error));
        }
    og_fail_on_apply(analysis);
    return og_report_finish(report, error);
}

static og_status run_with_team(og_analysis *analysis, const og_spec *spec, og_error *error) {
    og_spec *own = og_pool_copy(&analysis->report->pool, spec, 1, sizeof *spec);
    if (!own)
        return OG_NO_MEMORY(error);
    og_team team;
    own->run = og_run_with_team(&spec->run, &team);
    analysis->spec = own;
    og_status status = run_steps(analysis, error);
    og_team_end(&team);
    analysis->report->run = own->run = spec->run;
    return status;
}

og_status og_analyse(const og_ratings *ratings, const og_spec *spec, og_report **report,
                     og_error *error) {
    *report = NULL;
    if (spec->command == OG_SIMULATE)
        return OG_REFUSE(error, "A spec for 'simulate' goes to og_simulate, not og_analyse.");
    og_analysis analysis = {.ratings = ratings};
    og_status status = og_report_new(&analysis.report, error);
    if (status == OG_OK)
        status = run_with_team(&analysis, spec, error);
    if (status == OG_OK)
        *report = analysis.report;
    else
        og_report_free(analysis.report);
    return status;
}
