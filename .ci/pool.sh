# Runs jobs side by side. Each one's output is printed in one piece when it ends.

target=$(realpath -m "${CARGO_TARGET_DIR:-target}")
export CARGO_TARGET_DIR=$target

# Cargo locks a folder while it builds, so jobs that share no build each take one of their own.
own_build_folder() {
    export CARGO_TARGET_DIR=$target/ci/${1:-${job/:/-}}
}

# skip CHECK REASON: notes for the summary that a check did not run.
skip() {
    echo "SKIPPED $1: $2" | tee -a "$CI_RESULTS/skips"
}

# give_up REASON: skips the rest of this job, for want of something that could be installed. Where
# CI is set, that is a failure.
give_up() {
    if [ -n "${CI:-}" ]; then
        echo "error: $job cannot run: $1" >&2
        exit 1
    fi
    cannot_run "$1"
}

# cannot_run REASON: skips the rest of a job that this machine could never run.
cannot_run() {
    skip "$job" "$1"
    touch "$CI_RESULTS/$job.skipped"
    exit 0
}

# Turns names into jobs: each job that starts with the name, or else the name itself.
run_named() {
    local name job found chosen=()
    for name; do
        found=
        for job in "${jobs[@]}" "${more_builds[@]}"; do
            if [[ $job == "$name" || $job == "$name"[_:]* ]]; then found=1 chosen+=("$job"); fi
        done
        if [ -z "$found" ]; then
            if ! grep -qsxF "${name%%:*}() {" .ci/stages/*.sh; then
                echo "error: no job is named '$name'; see .ci/run --list" >&2
                exit 2
            fi
            chosen+=("$name")
        fi
    done
    mapfile -t chosen < <(printf '%s\n' "${chosen[@]}" | awk '!seen[$0]++')
    run_pool "${chosen[@]}"
}

run_pool() {
    CI_RESULTS=$(mktemp -d)
    export CI_RESULTS
    trap 'rm -rf "$CI_RESULTS"' EXIT
    cargo fetch --locked --quiet
    # One job more than there are cores covers the time that jobs wait for a lock or a download.
    printf '%s\n' "$@" | xargs -n 1 -P $(($(nproc) + 1)) .ci/run --job || true
    summarise "$@"
}

run_job() {
    job=$1
    local log=$CI_RESULTS/$job.log verdict=passed TIMEFORMAT='%0R %0U %0S' status wall user system
    # A test of the subshell's status would switch `set -e` off inside it.
    set +e
    { time { (set -e; ${job/:/ }) >"$log" 2>&1 </dev/null; }; } 2>"$log.time"
    status=$?
    set -e
    [ ! -e "$CI_RESULTS/$job.skipped" ] || verdict=skipped
    [ $status = 0 ] || verdict=FAILED
    read -r wall user system < <(tail -n 1 "$log.time")
    echo "$verdict $wall $((user + system))" >"$CI_RESULTS/$job.result"
    (
        flock 9
        printf '\n======== %s %s in %s s\n\n' "$job" $verdict "$wall"
        cat "$log"
    ) 9>"$CI_RESULTS/print.lock"
}

summarise() {
    local job verdict wall cpu total=0 failed=() row='%-32s %-8s %7s %7s\n'
    printf "\n======== summary\n\n$row" job result seconds CPU
    for job; do
        read -r verdict wall cpu 2>/dev/null <"$CI_RESULTS/$job.result" || verdict=FAILED wall=0 cpu=0
        printf "$row" "$job" "$verdict" "$wall" "$cpu"
        total=$((total + cpu))
        [ "$verdict" != FAILED ] || failed+=("$job")
    done
    printf "$row\n" all "" $SECONDS $total
    sort -u "$CI_RESULTS/skips" 2>/dev/null || echo "Nothing was skipped."
    for job in "${failed[@]}"; do
        printf '\n======== %s FAILED; its output ends:\n\n' "$job"
        tail -n 30 "$CI_RESULTS/$job.log"
    done
    [ ${#failed[@]} = 0 ]
}
