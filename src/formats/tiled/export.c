#include "formats/tiled/export.h"

#include "formats/archive.h"
#include "formats/tiled/tiled.h"

struct bytes *tiled_export(const struct zone *zone, struct error *err)
{
    struct bundle *files = zone->source ? export_source(zone, err) : export_biome(zone);
    struct bytes *zip = files ? archive_pack(files, err) : NULL;
    bundle_release(files);
    return zip;
}
