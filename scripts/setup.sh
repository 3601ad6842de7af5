# What the scripts beside this file share: each function sets up one thing, and costs next to
# nothing when that is already done. Written for bash 3.2, which macOS ships.

set -euo pipefail
unset PYTHONDONTWRITEBYTECODE  # Modules are compiled on first use, since most are never used.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
venv=$root/.venv
python=$venv/bin/python

say() { printf '%s\n' "$*" >&2; }
fail() { say "$@"; exit 1; }
has() { PATH=$PATH:/usr/sbin command -v "$1" >/dev/null; }

# Print the name of a Python that is new enough and can make a virtual environment.
find_python() {
    local name without_venv=
    for name in ${preferred_python:-} python3 python3.{11..19} python; do
        "$name" -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null || continue
        "$name" -c 'import ensurepip, venv' 2>/dev/null && echo "$name" && return
        without_venv=${without_venv:-$name}
    done
    [[ -z $without_venv ]] || fail "$without_venv lacks venv or ensurepip." \
        "On Debian or Ubuntu, run: sudo apt install $without_venv-venv"
    fail "Hushfind needs Python 3.11 or newer, and found none on PATH. Install it and try again."
}

# Make .venv, unless it is sound. An install that was cut short may have left half a package.
make_venv() {
    local base
    if [[ -e $venv/installing ]]; then
        ! kill -0 "$(cat "$venv/installing")" 2>/dev/null ||
            fail "Another script is setting up $venv. Try again when it has finished."
    elif "$python" -m pip --version &>/dev/null; then
        return
    fi
    base=$(find_python) || exit
    "$base" -m venv --clear "$venv" || fail "Could not make $venv. Is the folder writable?"
}

fingerprint() {
    { echo "$root"; "$python" -V 2>&1 || true; cat "$root"/{pyproject.toml,requirements.lock}; } | cksum
}

pip_install() {
    # Setuptools has a warning for every editable install, which pip would pass on.
    PYTHONWARNINGS=ignore "$python" -m pip install --quiet --disable-pip-version-check \
        --no-compile --constraint requirements.lock "$@" >&2
}

# Install Hushfind in .venv at the locked versions, with the extras in $1, such as "[dev]".
# If none is given, a model that is named in the environment gets the one that it needs.
install_python_packages() {
    local extras=${1:-${HUSHFIND_MODEL:+[semantic]}} status=0
    local stamp=$venv/installed$extras
    [[ ! -e $venv/installing && $(cat "$stamp" 2>/dev/null) == "$(fingerprint)" ]] && return
    make_venv
    say "Installing Python packages in $venv. The first time takes a minute or two."
    trap 'exit 130' INT  # pip turns Ctrl-C into a plain failure, which would clear the marker.
    echo $$ >"$venv/installing"
    # The pip that comes with Python 3.11 takes three times as long as the locked one.
    (cd "$root" && pip_install pip && pip_install --editable ".$extras") || status=$?
    ((status > 128)) || rm "$venv/installing"
    trap - INT
    ((status == 0)) || fail "pip failed, for the reason above. Check the network and try again;" \
        "if you changed pyproject.toml, run scripts/lock first."
    fingerprint >"$stamp"
    [[ $extras != *dev* ]] || fingerprint >"$venv/installed[dev]"
}

as_root() { if ((EUID == 0)); then "$@"; else sudo "$@"; fi; }

may_install() {
    local answer
    has apt-get || return
    ((EUID == 0)) && return
    has sudo && [[ -t 0 ]] && read -rp "Install $* with sudo? [y/N] " answer && [[ $answer == [yY]* ]]
}

# Print the Debian packages that would provide $1, if this machine lacks it.
packages_for() {
    case $1 in
        # The -core packages hold the programs without the system service.
        mariadb) has mariadbd || echo mariadb-server-core mariadb-client-core ;;
        redis) has redis-server || echo redis-server ;;
        chromium) has chromium || echo chromium ;;
        firefox) has firefox-esr || echo firefox-esr ;;
        headless-shell) has chromium-headless-shell || echo chromium-headless-shell ;;
        tesseract) [[ $(tesseract --list-langs 2>&1) == *fra* ]] ||
            echo tesseract-ocr tesseract-ocr-fra ;;
        poppler) has pdftotext || echo poppler-utils ;;
        caddy) has caddy || echo caddy ;;
        ip) has ip || echo iproute2 ;;
        venv) /usr/bin/python3 -c 'import ensurepip' 2>/dev/null || echo python3-venv ;;
        node) has npm || echo nodejs npm ;;
        python-docs) [[ -d /usr/share/doc/python3.11/html ]] || echo python3.11-doc ;;
    esac
}

# Install what is missing of the things named. Failing is no error: what needs them will say so.
install_system_packages() {
    local thing packages missing=
    for thing; do
        packages=$(packages_for "$thing")
        missing+=${packages:+ $packages}
    done
    [[ -n $missing ]] || return 0
    may_install $missing || { say "Going on without:$missing."; return; }
    as_root apt-get update -qq || true  # One broken source need not stop the others.
    apt_install $missing && return
    for thing; do  # One at a time, as not every release has every package.
        packages=$(packages_for "$thing")
        [[ -z $packages ]] || apt_install $packages || say "Going on without: $packages."
    done
}

# Kvrocks and SeaweedFS, which Debian lacks. Their tests skip without them.
install_conda_programs() {
    local stamp=$root/.conda/installed
    has micromamba && [[ ! -e $stamp ]] || return 0
    say "Installing Kvrocks and SeaweedFS in $root/.conda."
    rm -rf "$root/.conda"
    micromamba create -qy -p "$root/.conda" --override-channels -c conda-forge \
        kvrocks=2.14 seaweedfs=4.18 >/dev/null && touch "$stamp" || say "Going on without them."
}

install_test_programs() {
    install_conda_programs &
    local conda=$!
    install_system_packages mariadb redis tesseract chromium headless-shell firefox node \
        python-docs caddy ip
    wait $conda
}

# Fill numba's cache once, or every process of the tests would compile at the same time.
compile_for_tests() { (cd "$root" && "$python" -c 'import tests.support.preloaded'); }

apt_install() {
    say "Installing $*."
    as_root env DEBIAN_FRONTEND=noninteractive \
        apt-get install -qq --no-install-recommends "$@" >/dev/null || return
    # Debian starts a server that it installs, with settings that nothing here wants.
    [[ -d /run/systemd/system ]] || return 0
    local package
    for package; do
        case $package in redis-server | caddy) as_root systemctl disable -q --now "$package" ;; esac
    done
}

install_node_packages() {
    local stamp=$root/node_modules/.installed wanted
    wanted=$(cat "$root"/package*.json | cksum)
    [[ $(cat "$stamp" 2>/dev/null) == "$wanted" ]] && return
    has npm && (cd "$root" && npm install --no-save --no-audit --no-fund --loglevel=error >&2) &&
        echo "$wanted" >"$stamp"
}
