#!/bin/bash
# Runs the Check programs and the end-to-end tests against a build, and adds up their results.
# Usage, from the top of the tree: tests/run.sh BUILD_FOLDER [NAME...]
set -euo pipefail
shopt -s nullglob

build=$(realpath "$1")
shift
names=("$@")
reports=$build/sanitizer-reports
passed=0
failed=0

# What these add to the other tests runs on one thread, or in another program.
threadless='^(atlas|bake|biome|built_in_art|chunks|edits|geometry|grids?|import|json|merge|openapi'
threadless+='|paths|png_writer|projection|resample|snapshot|view|zone)_test$'
threadless+='|^(commands|diff-command|edge|install|manual|monitoring|pack|push.*|released|render'
threadless+='|settings|systemd|tiled-.*)\.'

is_chosen() {
    [[ ${ISOBAKE_SANITIZER:-} == thread && ${1##*/} =~ $threadless ]] && return 1
    local name
    for name in "${names[@]:-}"; do
        [[ ${1##*/} == *"$name"* ]] && return 0
    done
    return 1
}

# A report may come from a daemon whose exit status no test looks at, so they go to files.
prepare_sanitizers() {
    mkdir -p "$reports"
    export G_SLICE=always-malloc # GLib's own allocator hides leaks and looks like races
    export ASAN_OPTIONS=log_path=$reports/asan:quarantine_size_mb=32
    export UBSAN_OPTIONS=log_path=$reports/ubsan:print_stacktrace=1
    export TSAN_OPTIONS=log_path=$reports/tsan:halt_on_error=1:second_deadlock_stack=1
}

count_sanitizer_reports() {
    local report
    for report in "$reports"/*; do
        cat "$report"
        failed=$((failed + 1))
    done
}

count_unit_program() {
    local program=$1 checks=0 bad=0
    if [[ $(cat "$build/$program.log") =~ Checks:\ ([0-9]+),\ Failures:\ ([0-9]+),\ Errors:\ ([0-9]+) ]]; then
        checks=${BASH_REMATCH[1]}
        bad=$((BASH_REMATCH[2] + BASH_REMATCH[3]))
    fi
    passed=$((passed + checks - bad))
    if ! grep -q '^:test-result: PASS' "$build/$program.trs"; then
        cat "$build/$program.log"
        bad=$((bad > 0 ? bad : 1)) # it crashed outside a test
    fi
    failed=$((failed + bad))
    printf '%-40s %4d checks, %d failed\n' "$program" "$checks" "$bad"
}

run_unit_tests() {
    local program programs=()
    for program in $(make -s -C "$build" list-tests); do
        if is_chosen "$program"; then programs+=("$program"); fi
    done
    ((${#programs[@]})) || return 0

    make -s -j"$(nproc)" -C "$build" "${programs[@]}"
    (cd "$build" && rm -f "${programs[@]/%/.log}" "${programs[@]/%/.trs}")
    # Automake's rule for a log runs its program, and notes the result in a .trs file.
    make -s -j"$(nproc)" -C "$build" "${programs[@]/%/.log}" >/dev/null
    for program in "${programs[@]}"; do
        count_unit_program "$program"
    done
}

tap_total() {
    awk -v name="$1" '/^# / && $2 == name { total = $3 } END { print total + 0 }' "$build/e2e.tap"
}

run_e2e_tests() {
    local file files=() in_browser='support/(browser|game|page|webdriver)\.js|/declarations\.js'
    for file in tests/e2e/*.test.js; do
        # A browser adds minutes under a sanitizer, and no server code that the rest leave out.
        if [[ -n ${ISOBAKE_SANITIZER:-} ]] && grep -qE "$in_browser" "$file"; then continue; fi
        if is_chosen "$file"; then files+=("$file"); fi
    done
    ((${#files[@]})) || return 0

    local status=0 bad
    : >"$build/e2e.tap"
    # One more than the cores, since tests spend much of their time waiting.
    ISOBAKE=$build/isobake node --test --test-concurrency="$(($(nproc) + 1))" \
        --test-reporter=spec --test-reporter-destination=stdout \
        --test-reporter=tap --test-reporter-destination="$build/e2e.tap" "${files[@]}" || status=$?
    bad=$(($(tap_total fail) + $(tap_total cancelled)))
    passed=$((passed + $(tap_total pass)))
    failed=$((failed + (status != 0 && bad == 0 ? 1 : bad))) # a hook or node itself may fail
}

rm -rf "$reports"
if [[ -n ${ISOBAKE_SANITIZER:-} ]]; then prepare_sanitizers; fi
run_unit_tests
run_e2e_tests
count_sanitizer_reports

echo "$passed passed, $failed failed"
((failed == 0 && passed > 0))
