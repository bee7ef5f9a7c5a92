#include "cli/listener.h"

#include <errno.h>
#include <fcntl.h>
#include <glib.h>
#include <netdb.h>
#include <netinet/in.h>
#include <string.h>
#include <systemd/sd-daemon.h>
#include <unistd.h>

/* Holds the clients that arrive during a start. The kernel cuts it to net.core.somaxconn. */
enum { BACKLOG = 65535 };

/* The host without its brackets, or NULL if the address is malformed. */
static char *split_address(const char *address, const char **port)
{
    const char *colon = strrchr(address, ':');
    if (!colon || !g_ascii_string_to_unsigned(colon + 1, 10, 0, UINT16_MAX, NULL, NULL))
        return NULL;
    *port = colon + 1;

    size_t length = (size_t)(colon - address);
    if (length > 2 && address[0] == '[' && colon[-1] == ']')
        return g_strndup(address + 1, length - 2);
    if (length == 0 || strcspn(address, ":/[] ") != length)
        return NULL;
    return g_strndup(address, length);
}

bool listener_address_is_valid(const char *address)
{
    const char *port = NULL;
    g_autofree char *host = split_address(address, &port);
    return host != NULL;
}

/* Sets errno on failure. */
static int listen_on(const struct addrinfo *address)
{
    int listener = socket(address->ai_family, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
    if (listener < 0)
        return -1;

    const int on = 1;
    const int off = 0;
    setsockopt(listener, SOL_SOCKET, SO_REUSEADDR, &on, sizeof on);
    if (address->ai_family == AF_INET6) /* so that [::] takes IPv4 clients too */
        setsockopt(listener, IPPROTO_IPV6, IPV6_V6ONLY, &off, sizeof off);
    if (bind(listener, address->ai_addr, address->ai_addrlen) == 0 &&
        listen(listener, BACKLOG) == 0)
        return listener;

    int cause = errno;
    close(listener);
    errno = cause;
    return -1;
}

/* Of "localhost", 127.0.0.1 is the address that every client tries. */
static const struct addrinfo *prefer_ipv4(const struct addrinfo *addresses)
{
    for (const struct addrinfo *address = addresses; address; address = address->ai_next) {
        if (address->ai_family == AF_INET)
            return address;
    }
    return addresses;
}

static int bind_listener(const char *address, struct error *err)
{
    const char *port = NULL;
    g_autofree char *host = split_address(address, &port);
    const struct addrinfo hints = {.ai_socktype = SOCK_STREAM, .ai_flags = AI_NUMERICSERV};
    struct addrinfo *found = NULL;
    int status = getaddrinfo(host, port, &hints, &found);
    if (status != 0) {
        fail(err, ERROR_INVALID, "cannot listen on %s: %s", address, gai_strerror(status));
        return -1;
    }
    int listener = listen_on(prefer_ipv4(found));
    if (listener < 0)
        fail(err, ERROR_SYSTEM, "cannot listen on %s: %s; choose another address with --listen",
             address, g_strerror(errno));
    freeaddrinfo(found);
    return listener;
}

int listener_open(const char *address, struct error *err)
{
    int passed = sd_listen_fds(true);
    if (passed == 0)
        return bind_listener(address, err);

    int listener = SD_LISTEN_FDS_START;
    if (passed != 1 || sd_is_socket_inet(listener, AF_UNSPEC, SOCK_STREAM, true, 0) <= 0) {
        fail(err, ERROR_INVALID,
             "systemd must pass one listening TCP socket: give the socket unit Accept=no and a "
             "single ListenStream=HOST:PORT");
        return -1;
    }
    fcntl(listener, F_SETFL, fcntl(listener, F_GETFL) | O_NONBLOCK);
    return listener;
}

char *listener_url(int listener)
{
    struct sockaddr_storage address = {0};
    socklen_t size = sizeof address;
    char host[NI_MAXHOST] = "";
    char port[NI_MAXSERV] = "";
    getsockname(listener, (struct sockaddr *)&address, &size);
    getnameinfo((struct sockaddr *)&address, size, host, sizeof host, port, sizeof port,
                NI_NUMERICHOST | NI_NUMERICSERV);
    if (address.ss_family == AF_INET6)
        return g_strdup_printf("http://[%s]:%s/", host, port);
    return g_strdup_printf("http://%s:%s/", host, port);
}
