// Stands in for the Vulkan loader, and passes everything on to REAL_LOADER but these:
// - once a file called "lose" appears, it is removed, and that device fails every submit as lost;
// - an allocation larger than LARGEST_ALLOCATION, if that is set, fails.

#include <dlfcn.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { OUT_OF_DEVICE_MEMORY = -2, DEVICE_LOST = -4 };

struct AllocateInfo {
    int32_t type;
    const void *next;
    uint64_t size;
};

static void *(*real_device_function)(void *, const char *);
static int32_t (*real_submit)(void *, uint32_t, const void *, uint64_t);
static int32_t (*real_allocate)(void *, const struct AllocateInfo *, const void *, void *);
static int is_lost;

static int32_t submit(void *queue, uint32_t count, const void *submits, uint64_t fence) {
    is_lost |= unlink("lose") == 0;
    return is_lost ? DEVICE_LOST : real_submit(queue, count, submits, fence);
}

static int32_t allocate(void *device, const struct AllocateInfo *info, const void *allocator, void *memory) {
    const char *largest = getenv("LARGEST_ALLOCATION");
    if (largest && info->size > strtoull(largest, NULL, 10)) {
        return OUT_OF_DEVICE_MEMORY;
    }
    return real_allocate(device, info, allocator, memory);
}

static void *device_function(void *device, const char *name) {
    void *real = real_device_function(device, name);
    if (strcmp(name, "vkQueueSubmit") == 0) {
        // Only a new device asks.
        is_lost = 0;
        real_submit = real;
        return submit;
    }
    if (strcmp(name, "vkAllocateMemory") == 0) {
        real_allocate = real;
        return allocate;
    }
    return real;
}

void *vkGetInstanceProcAddr(void *instance, const char *name) {
    void *(*instance_function)(void *, const char *) = dlsym(dlopen(REAL_LOADER, RTLD_NOW), "vkGetInstanceProcAddr");
    void *real = instance_function(instance, name);
    if (real && strcmp(name, "vkGetDeviceProcAddr") == 0) {
        real_device_function = real;
        return device_function;
    }
    return real;
}
