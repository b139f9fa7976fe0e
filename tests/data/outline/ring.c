#include <stddef.h>
#define RING_SIZE 16
#define NEXT(i) \
    do { int in_macro = (i); } while (0)

typedef unsigned long index_t, *index_ptr;
typedef int (*compare_fn)(const void *left, const void *right);

typedef struct ring {
    char slots[RING_SIZE];
    unsigned full : 1, closed : 1;
    void (*on_drop)(int slot);
    union { int number; char letter; } last;
} ring_t;

enum state { STATE_OPEN = '{', STATE_CLOSED };

static const char *names[] = {"int in_string() {", "b"}, *fallback;
extern int ring_count;
struct ring *ring_new(size_t size);

#ifdef DEBUG
static inline void
trace(const char *format, ...)
{
    int local = 0;
}
#endif
