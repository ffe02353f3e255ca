# shellcheck shell=bash
# Sourced by each contender's `build`, which prints the path of its program and nothing else.
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)
name=$(basename "$here")
bench=$(cd "$here/../.." && pwd)
cache=${STYK_BENCH_CACHE:?bench/run sets this}
best_flags=(-O3 -march=native -DNDEBUG)

missing() {
    echo "$name needs $1. Install it, or leave $name out with --peers." >&2
    exit 1
}

# once FUNCTION: has FUNCTION write the program to the path it is given, unless the cache holds one built
# from the same sources for the same processor.
once() {
    local key program
    key=$({
        find "$here" "$bench/contenders/common" "$bench/protocol" -type f -print0 | LC_ALL=C sort -z | xargs -0 cat
        grep -m1 -E '^(flags|Features)' /proc/cpuinfo || true
    } | cksum | cut -d' ' -f1)
    program=$cache/bin/$name-$key
    if [[ ! -x $program ]]; then
        echo "Building $name" >&2
        mkdir -p "$cache/bin"
        "$1" "$program.$$" >&2
        mv "$program.$$" "$program"
    fi
    echo "$program"
}

cargo_peer() {
    RUSTFLAGS="-C target-cpu=native" CFLAGS="${best_flags[*]}" cargo build --quiet --profile peer \
        --manifest-path "$here/Cargo.toml" --target-dir "$cache/cargo"
    cp "$cache/cargo/peer/bench-$name" "$1"
}

# cxx_peer OUTPUT FLAG...
cxx_peer() {
    command -v "${CXX:-g++}" >/dev/null || missing "a C++ compiler (g++, or set CXX)"
    "${CXX:-g++}" -std=c++17 "${best_flags[@]}" -I "$bench/contenders/common" "$here/main.cpp" -o "$@"
}

# python_peer OUTPUT SCRIPT PACKAGE...: a zip of the scripts and the protocol, which runs in its own environment.
python_peer() {
    local sources=$cache/venv-$name/sources
    python3 -m venv "$cache/venv-$name" || missing "Python 3 with venv"
    pip_install "${@:3}"
    mkdir -p "$sources"
    cp "$here"/*.py "$bench/contenders/common/protocol.py" "$sources"
    mv "$sources/$2" "$sources/__main__.py"
    python3 -m zipapp "$sources" --python "$cache/venv-$name/bin/python" --output "$1"
}

pip_install() {
    "$cache/venv-$name/bin/pip" install --quiet --disable-pip-version-check "$@"
}

# conda_forge PACKAGE...: installs them, and sets $prefix and the $conda_flags that compile against them.
conda_forge() {
    prefix=$cache/conda-$name
    if [[ $(cat "$prefix/installed" 2>/dev/null) != "$*" ]]; then
        command -v micromamba >/dev/null || missing "micromamba, to fetch $* from conda-forge"
        micromamba create --quiet --yes --prefix "$prefix" --override-channels --channel conda-forge "$@"
        echo "$*" >"$prefix/installed"
    fi
    conda_flags=(-isystem "$prefix/include" -L "$prefix/lib" "-Wl,-rpath,$prefix/lib" "-Wl,--allow-shlib-undefined")
}

# debian PACKAGE...: installs those that are absent if run as root, and names them if not.
debian() {
    local package
    for package; do
        dpkg-query --show --showformat='${Status}' "$package" 2>/dev/null | grep -q 'ok installed' && continue
        [[ $EUID == 0 ]] && command -v apt-get >/dev/null || missing "Debian's $* (apt-get install $*)"
        apt-get update -qq
        apt-get install -qq --yes --no-install-recommends "$@"
    done
}
