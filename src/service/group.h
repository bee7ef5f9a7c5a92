/* Writes that share one commit. Each is judged against the zones as the earlier ones leave them;
 * readers see none of it until it is published. For the writer's thread. */
#ifndef ISOBAKE_SERVICE_GROUP_H
#define ISOBAKE_SERVICE_GROUP_H

#include "service/write.h"

struct group *group_new(struct service *service);
void group_free(struct group *group);

/* Whether the write may join those added so far. The first always may. */
bool group_has_room(const struct group *group, const struct write *write);

/* Works out the write's changes and its results, or refuses it with its `err`. */
void group_add(struct group *group, struct write *write);

/* Whether nothing would change in the store. */
bool group_is_empty(const struct group *group);
/* Inside the store's transaction. Moves `*sequence` to its last record. */
bool group_append(struct group *group, int64_t *sequence, struct error *err);
/* Only once it is committed. */
void group_publish(struct group *group);

#endif
