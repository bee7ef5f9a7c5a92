#!/bin/bash
# Runs every checker, even after one has failed, on the given files or on all of them.
# Usage, from the top of the tree: tests/lint/run.sh BUILD_FOLDER [FILE...]
set -euo pipefail

build=$1
shift
tools=tests/node_modules/.bin
failures=()

mapfile -t files < <(
    (($#)) || set -- dev .ci docs/example src tests
    find "$@" -name node_modules -prune -o -type f -print | sed 's|^\./||' | sort
)

# check NAME PATTERN COMMAND...: runs the command on the files that match, if there are any.
check() {
    local name=$1 pattern=$2 matching
    shift 2
    mapfile -t matching < <(printf '%s\n' "${files[@]}" | grep -E "$pattern")
    ((${#matching[@]})) || return 0
    echo "lint: $name"
    "$@" "${matching[@]}" || failures+=("$name")
}

compile() {
    make -s -k -j"$(nproc)" -C "$build" "${@/%.c/.o}"
}

tidy() {
    make -s -C "$build" tidy FILES="$*" 2>&1 | sed '/ generated\.$/d'
}

# The project file lists what is checked together.
typecheck() {
    "$tools/tsc" --project tests/lint/tsconfig.json
}

check clang-format '\.[ch]$' clang-format --dry-run --Werror
check includes '^src/.*\.[ch]$' awk -f tests/lint/includes.awk
check ShellCheck '^dev$|^\.ci/run$|\.sh$' shellcheck
check ESLint '\.m?js$' "$tools/eslint" --config tests/lint/eslint.config.js --max-warnings 0
check tsc '^src/web/.*\.[jt]s$' typecheck
check 'compiler warnings' '\.c$' compile
check clang-tidy '\.c$' tidy

if ((${#failures[@]})); then
    printf 'lint: %s failed\n' "${failures[@]}"
    exit 1
fi
echo 'lint: clean'
