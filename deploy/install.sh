#!/bin/sh
# Installs or upgrades showtell as a system service, on Debian or Raspberry Pi OS. It can be run again at any time.
#
#   sudo deploy/install.sh                 from this checkout, fetching what it needs
#   sudo deploy/install.sh --prepare DIR   on a machine like the robot: gather everything into DIR
#   sudo DIR/install.sh                    on the robot, with no network
#   sudo deploy/install.sh --uninstall     the lessons and the config stay
#
# It copies the Python that .python-version names, from the PATH or your uv or pyenv, or else has uv fetch one.
# To choose: sudo PYTHON=/path/to/python deploy/install.sh
set -eu
umask 022

here=$(cd "$(dirname "$0")" && pwd)
top=/opt/showtell
# Debian's python3 is here only for its dependencies, which a Python that pyenv built needs too.
packages="python3 libportaudio2 libsystemd0 libdc1394-25 espeak-ng fonts-dejavu-core"
build_packages="python3-venv python3-dev build-essential patchelf pkg-config portaudio19-dev libsystemd-dev"
export DEBIAN_FRONTEND=noninteractive PIP_DISABLE_PIP_VERSION_CHECK=1 PIP_ROOT_USER_ACTION=ignore

say() { printf '==> %s\n' "$*"; }
fail() { printf 'install.sh: %s\n' "$*" >&2; exit 1; }

add_packages() {
    missing=
    for package in $packages; do
        dpkg-query -W -f '${Status}' "$package" 2>/dev/null | grep -q 'ok installed' || missing="$missing $package"
    done
    [ -n "$missing" ] || return 0
    say "Installing$missing"
    if [ -d "$here/debs" ]; then
        mkdir -p "$scratch/lists/partial"
        cp -r "$here/debs" "$scratch/debs" # apt cannot read a path with a space in it
        echo "deb [trusted=yes] file:$scratch/debs ./" > "$scratch/sources.list"
        set -- -o "Dir::Etc::SourceList=$scratch/sources.list" -o Dir::Etc::SourceParts=- \
            -o "Dir::State::Lists=$scratch/lists" -o APT::Sandbox::User=root
    fi
    apt-get "$@" update -qq
    # shellcheck disable=SC2086
    apt-get "$@" install -y -qq --no-install-recommends $missing > /dev/null
}

make_builder() {
    version=$(cat "$here/../.python-version")
    say "Looking for Python $version"
    /usr/bin/python3 -m venv "$scratch/uv"
    "$scratch/uv/bin/pip" install --quiet uv
    home=$(getent passwd "${SUDO_USER:-root}" | cut -d : -f 6) # sudo hides the user's PATH
    own=$(printf ':%s' "$home"/.local/share/uv/python/cpython-"$version"*/bin "$home"/.pyenv/versions/"$version"*/bin)
    PATH=$PATH$own UV_PYTHON_INSTALL_DIR=$scratch/fetched "$scratch/uv/bin/uv" venv --quiet --no-project --no-cache --seed \
        --python "${PYTHON:-$version+gil}" "$scratch/builder" ||
        fail "Python $version was neither found nor fetched; name it, as in \`sudo PYTHON=/path/to/python $0\`"
    found=$("$scratch/builder/bin/python" -c 'import sysconfig; print(sysconfig.get_config_var("LDVERSION"))')
    [ "$found" = "$version" ] || fail "showtell needs Python $version, and ${PYTHON:-} is $found"
}

# The service cannot read home folders, and must outlast `pyenv uninstall`, so each release has its own Python.
pack_python() { # ARCHIVE
    prefix=$("$scratch/builder/bin/python" -c 'import sys; print(sys.base_prefix)')
    say "Copying the Python in $prefix"
    copy=$scratch/python
    mkdir -p "$copy/bin" "$copy/lib"
    cp "$scratch/builder/bin/python" "$copy/bin/python3"
    tar -cC "$prefix" --exclude site-packages --exclude test --exclude 'config-3*' "lib/python$version" | tar -xC "$copy"
    for library in $(ldd "$prefix/bin/python$version" "$prefix/lib/python$version"/lib-dynload/*.so 2> /dev/null |
        awk '$2 == "=>" { print $1 }' | sort -u); do
        [ ! -e "$prefix/lib/$library" ] || cp "$prefix/lib/$library" "$copy/lib"
    done
    # pyenv's builds look for libpython where they were built.
    # shellcheck disable=SC2016
    [ ! -e "$copy/lib/libpython$version.so.1.0" ] || patchelf --set-rpath '$ORIGIN/../lib' "$copy/bin/python3"
    tar -cf "$1" -C "$scratch" --owner 0 --group 0 --mode a+rX,go-w python
}

build() { # KIT
    (packages=$build_packages && add_packages)
    make_builder
    pack_python "$1/python.tar"
    say "Fetching and compiling the Python packages"
    mkdir "$scratch/source" # so that the build leaves no files of root's in the checkout
    (cd "$here/.." && cp -r pyproject.toml README.md LICENSE hal learner daemon tools "$scratch/source")
    "$scratch/builder/bin/pip" wheel --quiet --wheel-dir "$1/wheels" --constraint "$here/../constraints.txt" \
        "$scratch/source[robot]" pip
}

make_environment() { # KIT FOLDER
    mkdir -p "$2"
    tar -xf "$1/python.tar" -C "$2"
    "$2/python/bin/python3" -m venv --without-pip "$2"
    "$2/bin/python" "$(ls "$1"/wheels/pip-*.whl)/pip" install --quiet --no-index --no-compile --no-deps "$1"/wheels/*.whl
}

prepare() {
    [ ! -e "$1" ] || [ -z "$(ls -A "$1")" ] || fail "$1 is not empty; name a new folder"
    mkdir -p "$1/debs/partial"
    out=$(cd "$1" && pwd)
    add_packages
    say "Fetching the Debian packages"
    apt-get update -qq
    # With an empty status file, apt fetches all that they need, whatever this machine has already.
    # shellcheck disable=SC2086
    apt-get install -y -qq --download-only --no-install-recommends -o Dir::State::status=/dev/null \
        -o "Dir::Cache::archives=$out/debs" -o APT::Sandbox::User=root $packages > /dev/null
    rm -r "$out/debs/partial" "$out/debs/lock"
    (cd "$out/debs" && for deb in *.deb; do
        plain=$(echo "$deb" | sed 's/%3a/-/')
        [ "$plain" = "$deb" ] || mv "$deb" "$plain"
        dpkg-deb -f "$plain"
        printf 'Filename: ./%s\nSize: %s\nSHA256: %s\n\n' "$plain" "$(stat -c %s "$plain")" "$(sha256sum < "$plain" | cut -c-64)"
    done > Packages)
    build "$out"
    make_environment "$out" "$scratch/showtell"
    "$scratch/showtell/bin/showtell" models --folder "$out/models"
    cp "$here"/install.sh "$here"/showtell* "$here"/70-showtell.rules "$here"/config.yaml "$out"
    say "Copy $out to the robot, and run install.sh in it"
}

install_service() {
    [ -d /run/systemd/system ] || fail "systemd is not running; without it, use \`showtell serve\`"
    add_packages
    kit=$here
    if [ ! -d "$kit/wheels" ]; then
        kit=$scratch
        build "$kit"
    fi

    # The running release is left alone until the new one is whole.
    mkdir -p $top/releases $top/models
    release=$(mktemp -d $top/releases/XXXXXX)
    chmod 755 "$release"
    say "Installing into $release"
    make_environment "$kit" "$release"
    [ ! -d "$here/models" ] || cp "$here"/models/* $top/models
    HF_HOME=$scratch/hub "$release/bin/showtell" models --folder $top/models
    # The service may not write here, so what it imports is compiled now.
    "$release/bin/python" -c 'import showtell.daemon.service, showtell.tools.cli.serve, showtell.tools.cli.status'
    ln -sfn "$release" $top/next
    mv -T $top/next $top/current
    ln -sf $top/current/bin/showtell /usr/local/bin/showtell

    [ -e /etc/showtell/config.yaml ] || install -D -m 644 "$here/config.yaml" /etc/showtell/config.yaml
    install -D -m 644 "$here/showtell.sysusers" /etc/sysusers.d/showtell.conf
    install -D -m 644 -t /etc/udev/rules.d "$here/70-showtell.rules"
    install -m 644 "$here/showtell.service" "$here/showtell.socket" "$here/showtell-feed.service" /etc/systemd/system
    systemd-sysusers showtell.conf
    udevadm control --reload && udevadm trigger --subsystem-match=firewire --subsystem-match=tty
    [ "${SUDO_USER:-root}" = root ] || usermod -aG showtell "$SUDO_USER"
    systemctl daemon-reload
    systemctl enable --quiet showtell.service
    say "Starting showtell"
    systemctl restart showtell.service || fail "showtell did not start; \`journalctl -u showtell\` says why"
    systemctl try-restart showtell-feed.service
    find $top/releases -mindepth 1 -maxdepth 1 ! -path "$release" -exec rm -r {} +
    say "Done. Members of the group showtell may use it; log in again, then run \`showtell doctor\`"
}

uninstall() {
    systemctl disable --quiet --now showtell-feed.service 2> /dev/null || true
    systemctl disable --quiet --now showtell.socket showtell.service 2> /dev/null || true
    rm -f /etc/systemd/system/showtell.service /etc/systemd/system/showtell.socket /etc/sysusers.d/showtell.conf \
        /etc/systemd/system/showtell-feed.service /etc/udev/rules.d/70-showtell.rules /usr/local/bin/showtell
    rm -rf $top
    systemctl daemon-reload
    say "Removed. The lessons are still in /var/lib/showtell, and the config in /etc/showtell"
}

case "$#:${1:-}" in
    0:) action=install_service ;;
    2:--prepare) action=prepare ;;
    1:--uninstall) action=uninstall ;;
    *) sed -n '2,10s/^# \{0,1\}//p' "$0"; [ "$1" = --help ] && exit 0 || exit 2 ;;
esac
[ "$(id -u)" = 0 ] || fail "run it with sudo"
scratch=$(mktemp -d -p /var/tmp)
trap 'rm -rf "$scratch"' EXIT
$action "${2:-}"
