# shellcheck shell=bash
# The Debian packages that each job needs, and how they get installed. Sourced by ./dev.

packages_for() {
    case $1 in
    build) echo gcc libc6-dev make cmake pkgconf r-mathlib liblapack-dev libglib2.0-dev \
        libzip-dev libisal-dev zlib1g-dev libexpat1-dev libjansson-dev libreadstat-dev ;;
    deb) echo dpkg-dev file ;;
    r) echo r-base-dev ;;
    test) echo libcmocka-dev python3 git mandoc qpdf chromium librsvg2-bin poppler-utils \
        fonts-dejavu-core r-cran-testthat r-cran-remotes r-cran-haven r-cran-jsonlite ;;
    lint) echo libcmocka-dev git clang-format clang-tidy shellcheck r-cran-lintr ;;
    fuzz) echo clang libclang-rt-dev ;;
    bench) echo r-cran-data.table r-cran-jsonlite r-cran-rcpp r-cran-rcpparmadillo \
        r-cran-mvtnorm r-cran-polycor r-cran-scatterplot3d r-cran-haven r-cran-openxlsx hyperfine time ;;
    esac
}

is_installed() {
    [ "$(dpkg-query -W -f='${db:Status-Status}' "$1" 2>/dev/null)" = installed ]
}

# need JOB...: on Debian, installs what those jobs lack. Elsewhere, names it and carries on.
need() {
    local job package missing=() as_root=()
    for job in "$@"; do
        for package in $(packages_for "$job"); do
            is_installed "$package" || missing+=("$package")
        done
    done
    [ ${#missing[@]} -gt 0 ] || return 0
    if ! grep -qsx 'ID=debian' /etc/os-release; then
        say "If this fails, install your system's equivalents of these Debian packages:" \
            "${missing[*]}"
        return 0
    fi
    if [ "$(id -u)" -ne 0 ]; then
        command -v sudo >/dev/null ||
            die "Some packages are missing. As root, run: apt-get install ${missing[*]}"
        as_root=(sudo)
    fi
    say "Installing${as_root[*]:+ with sudo}: ${missing[*]}"
    "${as_root[@]}" apt-get update -qq || say "Could not refresh every package list; going on."
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
        apt-get install -y -qq --no-install-recommends "${missing[@]}" >/dev/null
}
