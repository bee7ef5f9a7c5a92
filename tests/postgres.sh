#!/bin/bash
# Becomes a throwaway PostgreSQL server for a test, and ends when its parent does.
# Usage: tests/postgres.sh FOLDER PORT [SERVER_OPTION...]
# FOLDER holds the data, made on first use, and the Unix socket. The superuser is "isobake": trusted
# on the socket, and with the password below over TCP.
set -euo pipefail

folder=$1
port=$2
shift 2

PATH=$(printf '%s\n' /usr/lib/postgresql/*/bin | sort -V | tail -n 1):$PATH

run=(setpriv --pdeathsig QUIT)
if ((EUID == 0)); then # PostgreSQL refuses to run as root
    chown nobody "$folder"
    run+=(--reuid nobody --regid "$(id -g nobody)" --clear-groups)
fi

cd "$folder"
if [[ ! -d data ]]; then
    echo 'hush-hush' >password
    chmod a+r password
    "${run[@]}" initdb --pgdata data --username isobake --pwfile password --auth-local trust \
        --auth-host scram-sha-256 --encoding UTF8 --no-locale --no-sync >/dev/null
fi
exec "${run[@]}" postgres -D data -k "$folder" -p "$port" -c listen_addresses= \
    -c shared_buffers=16MB -c dynamic_shared_memory_type=mmap "$@"
