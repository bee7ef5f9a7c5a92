# Fails if a source file includes a header from a layer above its own, or a library that belongs to
# another layer, or the service's parts from anywhere but its own .c files.
BEGIN {
    count = split("base world formats store cache render service http cli", layers)
    for (i = 1; i <= count; i++)
        rank[layers[i]] = i
    home["microhttpd.h"] = "http"
    home["sqlite3.h"] = "store"
    home["libpq-fe.h"] = "store"
}

function refuse(reason) {
    printf "%s:%d: %s\n", FILENAME, FNR, reason
    failed = 1
}

/^#include / {
    split(FILENAME, path, "/")
    layer = path[2]
    header = substr($2, 2, length($2) - 2)
    split(header, parts, "/")

    if (!(layer in rank))
        refuse("src/" layer " is not a layer")
    else if ($2 ~ /^"/ && !(parts[1] in rank))
        refuse("name " header " by its path below src/")
    else if ($2 ~ /^"/ && rank[parts[1]] > rank[layer])
        refuse(layer " may not include " header ", from a layer above it")
    else if (header == "service/parts.h" && FILENAME !~ /^src\/service\/.*\.c$/)
        refuse("only src/service's .c files may include " header "; call a service function")
    else if (header in home && home[header] != layer)
        refuse("only " home[header] " may include " header)
}

END {
    exit failed
}
