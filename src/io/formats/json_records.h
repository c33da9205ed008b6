/* The records in JSON text, parsed by jansson on several threads and handed over in order. */
#ifndef OG_IO_FORMATS_JSON_RECORDS_H
#define OG_IO_FORMATS_JSON_RECORDS_H

#include <jansson.h>

#include "base/run.h"
#include "io/input.h"

/* `record` is an object, and is only lent. */
typedef og_status og_record_taker(void *context, json_t *record, size_t line);

/* The end of the line if a comment or a Markdown fence starts at `at`, and otherwise `at`. */
const char *og_json_skip_remark(const char *at, const char *end);

/* Only those, white space, commas and square brackets may stand between the records. `take` runs on
 * the calling thread. */
OG_CHECKED og_status og_json_each_record(const og_input *text, const og_run *run,
                                         og_record_taker *take, void *context, og_error *error);

#endif
