// Serves the CPU as llama.cpp's RPC device on loopback, with as much memory as a small card.
//
//     server PORT TOTAL USABLE    (bytes)
//
// It reports TOTAL less what is allocated as free, and refuses to allocate more than USABLE.

#include "ggml-backend-impl.h"
#include "ggml-cpu.h"
#include "ggml-rpc.h"

#include <cstdio>
#include <string>

static size_t total, usable, used;
static decltype(ggml_backend_buffer_type_i::alloc_buffer) cpu_allocate;
static decltype(ggml_backend_buffer_i::free_buffer) cpu_free;

static void release(ggml_backend_buffer_t buffer) {
    used -= buffer->size;
    cpu_free(buffer);
}

static ggml_backend_buffer_t allocate(ggml_backend_buffer_type_t kind, size_t size) {
    ggml_backend_buffer_t buffer = used + size > usable ? nullptr : cpu_allocate(kind, size);
    if (buffer) {
        used += buffer->size;
        cpu_free = buffer->iface.free_buffer;
        buffer->iface.free_buffer = release;
    }
    fprintf(stderr, "%s %zu, in use %zu\n", buffer ? "granted" : "refused", size, used);
    return buffer;
}

static void memory(ggml_backend_dev_t, size_t * free, size_t * all) {
    *free = total - used;
    *all = total;
}

int main(int, char ** arguments) {
    total = std::stoull(arguments[2]);
    usable = std::stoull(arguments[3]);
    ggml_backend_dev_t device = ggml_backend_reg_dev_get(ggml_backend_cpu_reg(), 0);
    device->iface.get_memory = memory;
    ggml_backend_buffer_type_t kind = ggml_backend_cpu_buffer_type();
    cpu_allocate = kind->iface.alloc_buffer;
    kind->iface.alloc_buffer = allocate;
    // The protocol has no authentication, so it stays on loopback.
    std::string address = std::string("127.0.0.1:") + arguments[1];
    ggml_backend_rpc_start_server(address.c_str(), nullptr, 1, 1, &device);
    return 1;
}
