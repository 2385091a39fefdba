#ifndef RING_H
#define RING_H
#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

#define RING_SIZE 16
#define RING_API __attribute__((visibility("default")))
#define ring_for_each(ring, i) for (i = 0; i < ring_count(ring); i++)

typedef enum { RING_OK, RING_FULL = 2 } ring_status;
typedef struct ring ring;
struct ring_hooks {
    void (*dropped)(ring *, int item);
};
struct ring {
    const struct ring_hooks *hooks;
    union { size_t count; unsigned bits : 4; };
    int items[RING_SIZE];
};

RING_API ring_status ring_push(ring *target, int item);
static inline size_t ring_count(const ring *target) { return target->count; }

#ifdef __cplusplus
}
#endif
#endif
