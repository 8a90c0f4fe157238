# shellcheck shell=bash
# Installing what a script lacks.

present() {
    command -v "$1" >/dev/null && return
    for folder in '' /usr/lib /usr/lib64 /usr/lib/*-linux-gnu*; do
        [[ -e $folder/$1 ]] && return
    done
    return 1
}

# Each line of its input is a Debian package, and a command or a file that shows that it is there.
need() {
    local missing=() as_root=() package proof
    while read -r package proof; do
        present "$proof" || missing+=("$package")
    done
    ((${#missing[@]})) || return 0
    echo "This needs these system packages (by their Debian names): ${missing[*]}" >&2
    if ! command -v apt-get >/dev/null; then
        echo "Install your system's equivalents, and run this again." >&2
        exit 2
    fi
    ((EUID == 0)) || as_root=(sudo)
    ${as_root[@]+"${as_root[@]}"} apt-get update -qq
    ${as_root[@]+"${as_root[@]}"} env DEBIAN_FRONTEND=noninteractive \
        apt-get install -y -qq --no-install-recommends "${missing[@]}"
}

# shellcheck disable=SC2034
FOR_BROWSERS=(--locked --profile wasm --target wasm32-unknown-unknown)

# Makes cargo able to build for browsers.
need_wasm() {
    need <<<'clang clang'
    if ! [[ -d $(rustc --print sysroot)/lib/rustlib/wasm32-unknown-unknown ]] && ! rustup target add wasm32-unknown-unknown; then
        local rust
        rust=$(mkdir -p "${CARGO_TARGET_DIR:-target}" && cd "$_" && pwd)/conda-rust
        [[ -d $rust ]] || micromamba create --yes --quiet --prefix "$rust" --channel conda-forge rust=1.96 rust-std-wasm32-unknown-unknown=1.96
        export PATH=$rust/bin:$PATH
    fi
    # meshoptimizer comes with a <math.h> for WebAssembly that lacks some of what it calls.
    local name flags=''
    for name in ceilf cosf floorf frexpf ldexpf log2f; do
        flags+=" -D$name=__builtin_$name"
    done
    export CFLAGS_wasm32_unknown_unknown=$flags
}
