/* Zip files, in memory. */
#ifndef ISOBAKE_FORMATS_ARCHIVE_H
#define ISOBAKE_FORMATS_ARCHIVE_H

#include "base/bundle.h"

struct bytes *archive_pack(const struct bundle *files, struct error *err);
/* Within the limits of an upload, which are checked before anything is unpacked. */
struct bundle *archive_unpack(const struct bytes *archive, struct error *err);

#endif
