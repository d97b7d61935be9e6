/* Preloaded into YARN's processes, so that a bind to every interface is one to 127.0.0.1.
 * MapReduce's shuffle handler and application master have no setting for that. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <netinet/in.h>

typedef int Bind(int, const struct sockaddr *, socklen_t);

int bind(int socket, const struct sockaddr *address, socklen_t length) {
    Bind *real_bind = (Bind *)dlsym(RTLD_NEXT, "bind");
    if (address->sa_family != AF_INET) {
        return real_bind(socket, address, length);
    }
    struct sockaddr_in narrowed = *(const struct sockaddr_in *)address;
    if (narrowed.sin_addr.s_addr == htonl(INADDR_ANY)) {
        narrowed.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
    }
    return real_bind(socket, (struct sockaddr *)&narrowed, sizeof narrowed);
}
