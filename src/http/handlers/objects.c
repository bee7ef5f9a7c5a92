/* A map's objects, and the properties of the map, its layers and its tiles. */
#include "formats/annotations_json.h"
#include "http/handlers/handlers.h"

enum { BYTES_AN_OBJECT = 256 }; /* about */

static bool write_objects(struct request *request, struct error *err)
{
    (void)err;
    /* Painting does not change them, so their tag names no revision. */
    return reply_revised_document(request, TYPE_JSON, annotations_json(request->zone), -1);
}

bool get_objects(struct request *request, struct error *err)
{
    const struct annotations *annotations = request->zone->annotations;
    size_t cost =
        annotations ? annotations->object_count * BYTES_AN_OBJECT + annotations->tiles->size : 0;
    return request_offload(request, pool_for(request->server->scribes, cost), write_objects, NULL,
                           err);
}
