#!/bin/sh
# Prints the C table that base/embedded.h declares.
# Usage: embed.sh SOURCE_DIR LEAFLET_DIR FILE...
set -eu

source_dir=$1
leaflet_dir=$2
shift 2

count=0
table=''

embed() {
    count=$((count + 1))
    echo "static const unsigned char file_${count}[] = {"
    od -An -v -tu1 "$2" | sed 's/[0-9][0-9]*/&,/g'
    echo '0};'
    table="$table    {\"$1\", file_$count, sizeof file_$count - 1},
"
    test -r "$2"
}

echo '#include "base/embedded.h"'
for file; do
    embed "${file#*/}" "$source_dir/$file"
done
embed web/leaflet.js "$leaflet_dir/leaflet.min.js"
embed web/leaflet.css "$leaflet_dir/leaflet.css"
printf 'const struct embedded_file embedded_files[] = {\n%s    {0},\n};\n' "$table"
