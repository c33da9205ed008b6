/* Results as files. */
#ifndef OG_IO_WRITE_H
#define OG_IO_WRITE_H

#include "report/report.h"

/* Whether og_report_write takes `path` for a folder rather than for one file. */
bool og_path_is_folder(og_command command, const char *path);
bool og_path_holds_figures(og_command command, const char *path);

/* og_report_write, which refuses to replace, and never moves, the files that `inputs` names ("-"
 * is standard input). */
OG_CHECKED og_status og_report_write_sparing(const og_report *report, const char *path,
                                             const og_list *inputs, og_error *error);

#endif
