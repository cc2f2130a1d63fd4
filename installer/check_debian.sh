#!/usr/bin/env bash
# Runs tests/frozen against the Linux archive as a lab might hold it: in a minimal Debian with no Python,
# fonts or X libraries, at a read-only path with spaces and Chinese, as a user who is not root.
# Needs root, debootstrap, xvfb and xdotool.
#
#     installer/check_debian.sh dist/BearingLab-*-linux-*.tar.xz [PYTEST_ARGUMENT...]
set -euo pipefail
if [ -z "${OWN_MOUNTS:-}" ]; then
    OWN_MOUNTS=1 exec unshare --mount "$0" "$@" # so that every mount ends with this script
fi
archive=$(realpath "$1")
shift
cd "$(dirname "$0")/.."
root=$PWD/build/debian
place="/opt/轴承 实验室"
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

[ -e "$root/etc/debian_version" ] || debootstrap --variant=minbase bookworm "$root"
if compgen -G "$root/usr/bin/python*"; then
    echo "$root has Python in it." >&2
    exit 1
fi
mkdir -p "$root$place"
mount -t tmpfs -o mode=755 program "$root$place"
tar -xf "$archive" -C "$root$place"
mount -o remount,ro "$root$place"
mount -t proc proc "$root/proc"
mount -t tmpfs shm "$root/dev/shm"
mount -t tmpfs tmp "$root/tmp"
mount --bind --mkdir "$work" "$root$work"
if data=$(realpath -e ../shared/data 2>/dev/null); then
    mount --bind --mkdir -o ro "$data" "$root$data"
fi

cat >"$work/bearinglab" <<END
#!/usr/bin/env bash
chown -R 1000:1000 "$work"
mapfile -t passed < <(env | grep -E '^(BEARINGLAB_HOME|NUMBA_\w+|DISPLAY|ALSA_CONFIG_PATH|LD_LIBRARY_PATH)=')
exec chroot --userspec=1000:1000 "$root" env -i -C "\$PWD" HOME=/nonexistent "\${passed[@]}" \\
    "$place/BearingLab/bearinglab" "\$@"
END
chmod +x "$work/bearinglab"
BEARINGLAB_PROGRAM=$work/bearinglab python3 installer/start.py test tests/frozen --basetemp "$work/tests" "$@"
