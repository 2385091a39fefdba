#include "ring.h"

static void forget(ring *target, int item) {
    int i;
    ring_for_each(target, i) {
        if (target->items[i] == item) target->items[i] = (int)(0);
    }
}

const struct ring_hooks default_hooks = {.dropped = forget};

ring_status ring_push(ring *target, int item) {
#if defined(_WIN32)
    if (ring_count(target) > RING_SIZE / 2) {
#else
    if (ring_count(target) == RING_SIZE) {
#endif
        target->hooks->dropped(target, item); /* the newest one goes */
        return RING_FULL;
    }
    target->items[target->count++] = item;
    return RING_OK;
}
