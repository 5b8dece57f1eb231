/* Without a GPU, cog 0.18 overwrites libwayland's pointer to each shared-memory buffer with one of its own, and
   crashes when that buffer is next shown. Preloaded, this keeps the first pointer. With a GPU, cog is sent other buffers. */

#define RTLD_NEXT ((void *) -1)
#define MOST_BUFFERS 16

void *dlsym(void *library, const char *name);

static struct { void *resource, *buffer; } kept[MOST_BUFFERS];

static int place_of(void *resource) {
    for (int at = 0; at < MOST_BUFFERS; at++)
        if (kept[at].resource == resource) return at;
    return -1;
}

void *wl_shm_buffer_get(void *resource) {
    void *(*get)(void *) = dlsym(RTLD_NEXT, "wl_shm_buffer_get");
    int at = resource ? place_of(resource) : -1;
    return at < 0 ? get(resource) : kept[at].buffer;
}

void wl_resource_set_user_data(void *resource, void *data) {
    void (*set)(void *, void *) = dlsym(RTLD_NEXT, "wl_resource_set_user_data");
    void *buffer = wl_shm_buffer_get(resource);
    int at = place_of(resource);
    if (at >= 0 && !data) {
        kept[at].resource = 0;
        data = buffer;
    } else if (at < 0 && buffer && (at = place_of(0)) >= 0) {
        kept[at].resource = resource;
        kept[at].buffer = buffer;
    }
    set(resource, data);
}
