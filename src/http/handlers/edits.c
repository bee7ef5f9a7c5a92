/* The writes that change a zone as it stands: its tiles, its size, and deleting it. */
#include "formats/edits.h"

#include "formats/json.h"
#include "http/handlers/handlers.h"
#include "http/handlers/writes.h"

static bool read_edits(const json_t *document, struct write *write, struct error *err)
{
    return edits_read(document, &write->batch, err);
}

bool post_tiles(struct request *request, struct error *err)
{
    return write_from_body(request, WRITE_EDIT, read_edits, err);
}

static bool read_tiles(const json_t *document, const char *key, int min, int max, int *tiles,
                       struct error *err)
{
    const json_t *value = json_object_get(document, key);
    bool is_optional = min < 0;
    int64_t number = 0;
    bool read = (!value && is_optional) || json_expect_integer(value, key, min, max, &number, err);
    *tiles = (int)number;
    return read;
}

static bool read_area(const json_t *document, struct write *write, struct error *err)
{
    static const char *const keys[] = {"width", "height", "x", "y", "if_revision", NULL};
    struct tile_rect *area = &write->area;
    return json_expect_object(document, "the body", keys, err) &&
           read_tiles(document, "width", 1, MAX_ZONE_SIDE, &area->width, err) &&
           read_tiles(document, "height", 1, MAX_ZONE_SIDE, &area->height, err) &&
           read_tiles(document, "x", -MAX_ZONE_SIDE, MAX_ZONE_SIDE, &area->x, err) &&
           read_tiles(document, "y", -MAX_ZONE_SIDE, MAX_ZONE_SIDE, &area->y, err);
}

bool post_resize(struct request *request, struct error *err)
{
    return write_from_body(request, WRITE_RESIZE, read_area, err);
}

bool delete_zone(struct request *request, struct error *err)
{
    return write_from_body(request, WRITE_DELETE, NULL, err);
}
