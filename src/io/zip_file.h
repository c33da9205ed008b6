/* A new archive that libzip writes straight into a file. Its own way makes a second temporary file,
 * starts OpenSSL to name it, and writes a page at a time. */
#ifndef OG_IO_ZIP_FILE_H
#define OG_IO_ZIP_FILE_H

#include <zip.h>

#include "io/staging.h"

/* The file is complete after zip_close. The pool must outlast the archive. NULL on failure. */
zip_t *og_zip_create(const og_staging *staging, const char *path);

#endif
