# What each defence buys, and SCALib on the lab's export.

# Runs the controls and each method on few traces.
check_recovery() {
    lab recovery --tsv --traces 8192 --snr 1 rijndael,serpent control,masked-table,balanced-unequal
    # A spill or a move that the compiler adds would unbalance the code.
    lab recovery --tsv --traces 4096 --snr 10 balanced-equal | grep -P '\t>\d+\t>\d+$'
}

# The commands of docs/recovery.md.
check_scalib() {
    local tools=$target/ci/scalib results=$CI_RESULTS/export status=0
    python3 -m venv "$tools"
    "$tools/bin/pip" install --quiet --no-compile -r lab/scalib/requirements.txt ruff==0.17.8 mypy==2.5.0
    (
        cd lab
        "$tools/bin/ruff" check --no-cache
        "$tools/bin/ruff" format --no-cache --check
        "$tools/bin/mypy" --cache-dir "$tools/mypy" scalib tables.py
    )

    local key=2b7e151628aed2a6abf7158809cf4f3c
    local export=(leakage rijndael masked-2 --results "$results" --export
        --export-call encrypt --export-steps 0..1500 --export-channels value,register)
    lab "${export[@]}" --traces 20000
    lab "${export[@]}" --traces 4000 --export-one-key --fixed-key $key
    local recover=("$tools/bin/python" lab/scalib/recover.py "$results"/{,fixed-$key/}rijndael-masked-2)
    "${recover[@]}" | grep -F "give $key"
    # The control: no single value depends on the key.
    "${recover[@]}" --array weight || status=$?
    [ $status = 3 ]
}

cortex_m_recovery() {
    build_lab
    need_targets thumbv7em-none-eabi
    need_packages python3-venv
    # The lab's firmware goes to a folder of its own, since `cortex_m` may be writing to the usual one.
    own_build_folder
    check_recovery
    python3 -c 'import sys; sys.exit(sys.version_info < (3, 11))' || give_up "SCALib's example needs Python 3.11"
    check_scalib
}
