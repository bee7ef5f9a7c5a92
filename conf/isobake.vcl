# Varnish in front of several isobake daemons that share one PostgreSQL database.
# List the daemons below, then:  varnishd -a 127.0.0.1:6081 -f /etc/varnish/isobake.vcl
# Give the daemons a token file: to them, every request now comes from a neighbour.
# Nothing is ever purged: an image's URL names its version, and an edit makes a new URL.
vcl 4.1;

import directors;
import std;

# /healthz, not /readyz: while the database is down, every daemon still serves reads.
probe default {
    .url = "/healthz";
    .interval = 1s;
    .timeout = 1s;
    .window = 3;
    .threshold = 2;
    .initial = 2;
}

backend node1 {
    .host = "127.0.0.1:8081";
    .connect_timeout = 1s;
}

backend node2 {
    .host = "127.0.0.1:8082";
    .connect_timeout = 1s;
}

sub vcl_init {
    new nodes = directors.shard();
    nodes.add_backend(node1);
    nodes.add_backend(node2);
    nodes.reconfigure();
}

sub vcl_recv {
    if (req.method != "GET" && req.method != "HEAD") {
        return (pass);
    }
    # Only a chunk, a square or an atlas's image under its version is worth keeping. Cookies and
    # tokens do not stop the lookup: the daemon alone decides what is public, and only that is stored.
    if (req.url ~ "^/v1/(zones|biomes)/[^/]+/(chunks|squares|atlas)/[^?]+\?(.*&)?v=") {
        return (hash);
    }
    # The default cuts any reply after ten minutes, however well it flows.
    if (req.url ~ "^/v1/zones/[^/]+/events") {
        set sess.send_timeout = 1y;
    }
    return (pass);
}

sub vcl_backend_fetch {
    # A zone has a home node, so its chunks are baked once, and its editors read their own writes.
    # Its subscribers are spread over all nodes. A retry goes to the next node.
    set bereq.http.Shard-Key = regsub(bereq.url, "^(/v1/zones/[^/?]+).*", "\1");
    if (bereq.url ~ "^/v1/zones/[^/]+/events") {
        set bereq.http.Shard-Key = std.port(client.ip);
    }
    set bereq.backend =
        nodes.backend(by=KEY, key=nodes.key(bereq.http.Shard-Key), alt=bereq.retries);
    # A read that is quick to answer does not wait a minute for a daemon that has just frozen.
    if (bereq.method == "GET" &&
        bereq.url !~ "^/v1/\w+/[^/]+/(atlas|diff|export|map|preview|view\.)|[?&]revision=") {
        set bereq.first_byte_timeout = 6s;
    }
}

sub vcl_backend_response {
    if (bereq.uncacheable) {
        return (deliver); # streamed as it arrives, which events need
    }
    if (beresp.status != 200 || beresp.http.Cache-Control !~ "^public,") {
        # Private, an error, or another version than the one asked for. Remember for a moment not
        # to queue such requests behind each other; a public reply replaces this mark.
        set beresp.uncacheable = true;
        set beresp.ttl = 10s;
    }
    return (deliver);
}

sub vcl_backend_error {
    # A read survives a node that has died since its last probe. A write is never sent twice.
    if (bereq.method == "GET" || bereq.method == "HEAD") {
        if (bereq.retries == 0) {
            return (retry);
        }
        set beresp.status = 503;
        set beresp.http.Retry-After = "1";
        set beresp.body = """{"status":503,"detail":"no daemon answered"}""";
    } else {
        set beresp.status = 504;
        set beresp.body = """{"status":504,"detail":"no daemon answered; """ +
            """the write may or may not have been stored"}""";
    }
    set beresp.http.Content-Type = "application/problem+json";
    set beresp.ttl = 0s;
    set beresp.grace = 0s;
    return (deliver);
}

sub vcl_deliver {
    if (obj.hits > 0 && resp.http.Cache-Status) {
        set resp.http.Cache-Status = resp.http.Cache-Status + ", varnish; hit";
    } else if (obj.hits > 0) {
        set resp.http.Cache-Status = "varnish; hit";
    }
}
