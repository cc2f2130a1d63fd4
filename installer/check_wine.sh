#!/usr/bin/env bash
# Tests the last commit as a Windows program, under Wine 10. Needs root, debootstrap, xvfb, micromamba and uv.
#
#     installer/check_wine.sh [STEP...] [-- PYTEST_ARGUMENT...]
#
# The steps are: suite build install program mouse100 mouse150 uninstall. With none named, all run.
# Wine and the Windows Python are set up once, in build/wine. The screenshots go to build/wine/screenshots.
set -euo pipefail
if [ -z "${OWN_MOUNTS:-}" ]; then
    OWN_MOUNTS=1 exec unshare --mount-proc --pid --fork --kill-child "$0" "$@" # so that nothing outlives this script
fi
cd "$(dirname "$0")/.."
steps=()
while [ $# -gt 0 ] && [ "$1" != -- ]; do
    steps+=("$1")
    shift
done
[ ${#steps[@]} -gt 0 ] || steps=(suite build install program mouse100 mouse150 uninstall)
pytest_arguments=("${@:2}")

work=$PWD/build/wine
root=$work/debian # Debian 13, which has Wine 10
drive=$root/wine/drive_c
checkout=$drive/lab/checkout
user=$drive/users/root
installed=$user/AppData/Local/Programs/BearingLab
installed_in_windows='C:\users\root\AppData\Local\Programs\BearingLab\bearinglab.com'
shortcut="$user/AppData/Roaming/Microsoft/Windows/Start Menu/Programs/BearingLab.lnk"
uv=$(command -v uv || echo .uv/bin/uv)

# Runs a Linux program in that Debian, from the copy of the commit. Leading NAME=VALUE words are settings.
inside() {
    chroot "$root" env -i -C /wine/drive_c/lab/checkout PATH=/usr/sbin:/usr/bin HOME=/root LC_ALL=C.UTF-8 \
        DISPLAY="${display:-}" ALSA_CONFIG_PATH=/wine/alsa.conf WINEPREFIX=/wine WINEDEBUG=-all \
        WINEDLLOVERRIDES='ucrtbase=n,b;mscoree,mshtml=;winedbg.exe=' "$@"
}
# Python under Wine accepts only pipes as its standard streams.
windows() { true | inside "$@" 2>&1 | cat; }
python() { windows WINEPATH='C:\python\Library\bin' "${settings[@]}" wine 'C:\python\python.exe' "$@"; }
pytest() {
    local settings=(PYTHONPATH='C:\tools;C:\lab\checkout' BEARINGLAB_SOUND_CARD=WASAPI "${settings[@]}")
    python -m pytest --quiet "$@" "${pytest_arguments[@]}"
}
set_value() { windows wine reg add "$1" /v "$2" /t "$3" /d "$4" /f >/dev/null; }

set_up_debian() {
    [ -e "$root/etc/debian_version" ] || debootstrap --variant=minbase trixie "$root"
    mkdir -p "$checkout"
    mount -t proc proc "$root/proc"
    mount --bind -o ro /sys "$root/sys" # Wine counts the processors there
    mount -t tmpfs shm "$root/dev/shm"
    # The installer is a 32-bit program.
    local packages=(wine wine64 wine32:i386 libfreetype6 libfontconfig1 libfreetype6:i386 nsis
        binutils-mingw-w64-x86-64 fonts-wine fonts-open-sans fonts-droid-fallback fonts-liberation fonts-wqy-microhei)
    if ! inside dpkg --status "${packages[@]}" >/dev/null 2>&1; then
        inside dpkg --add-architecture i386
        inside apt-get update -qq
        inside DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${packages[@]}"
    fi
}

set_up_windows() {
    echo 'pcm.default { type null }' >"$root/wine/alsa.conf" # a silent sound card, which Wine offers as WASAPI
    [ ! -e "$root/wine/ready" ] || return 0
    inside wineboot --init
    add_fonts
    micromamba create --yes --quiet --platform win-64 --prefix "$drive/python" --channel conda-forge python=3.11
    add_system_icu
    inside wineserver --wait
    cp "$drive/python/ucrtbase.dll" "$drive/windows/system32" # Wine's own C library lacks what NumPy needs
    rm "$drive"/windows/system32/spool/drivers/color/*.icm # Qt would convert it with a function that Wine lacks
    touch "$root/wine/ready"
}

# Free fonts stand in for Windows' own, and the interface's font is 9 points high, as it is there.
add_fonts() {
    local from=$root/usr/share/fonts/truetype to=$drive/windows/Fonts name
    # Offscreen Qt reads these files. Wine spoils a font that it finds twice, so the window gets other ones.
    cp "$from/liberation/LiberationSans-Regular.ttf" "$to/arial.ttf"
    cp "$from/liberation/LiberationSans-Bold.ttf" "$to/arialbd.ttf"
    cp "$from/wqy/wqy-microhei.ttc" "$to/msyh.ttc"
    for name in SimSun 'Microsoft YaHei'; do
        set_value 'HKCU\Software\Wine\Fonts\Replacements' "$name" REG_SZ 'Droid Sans Fallback'
    done
    # A LOGFONTW: its height, width, angles, weight and flags, and its name.
    name=$(printf 'Open Sans' | od -An -tx1 | sed -E 's/ (..)/\100/g')
    for font in {Message,Menu,Icon,Status,Caption}Font; do
        set_value 'HKCU\Control Panel\Desktop\WindowMetrics' $font REG_BINARY \
            "f4ffffff$(printf %024d 0)900100000000000100000000$name$(printf %092d 0)"
    done
}

# Qt imports ICU's converters from Windows' icuuc.dll, which Wine lacks. This one forwards them to conda-forge's.
# It lies in the system folder, as on Windows, so that the build leaves it out.
add_system_icu() {
    local system=/wine/drive_c/windows/system32
    micromamba create --yes --quiet --platform win-64 --prefix "$root/icu" --channel conda-forge icu=78
    cp "$root"/icu/Library/bin/icu{uc,dt}78.dll "$root$system"
    { echo EXPORTS && inside x86_64-w64-mingw32-objdump -p "$system/icuuc78.dll" |
        sed -nE 's/.* (ucnv_\w+)_78$/\1=icuuc78.\1_78/p'; } >"$root/icu/icuuc.def"
    inside x86_64-w64-mingw32-as -o /icu/empty.o /dev/null
    inside x86_64-w64-mingw32-ld --shared -e 0 -o "$system/icuuc.dll" /icu/empty.o /icu/icuuc.def
}

copy_commit() {
    find "$checkout" -mindepth 1 -maxdepth 1 ! -name dist ! -name build ! -name .pytest_cache -exec rm -r {} +
    git archive "${COMMIT:-HEAD}" | tar -x -C "$checkout"
    # The test tools stay apart, so that none can end up in the program.
    install_packages python/Lib/site-packages --no-default-groups --group build
    install_packages tools --only-group dev
    cp "$checkout/installer/bearinglab.py" "$drive/tools"
    if data=$(realpath -e ../shared/data 2>/dev/null); then
        mount --bind --mkdir -o ro "$data" "$drive/lab/shared/data"
    fi
}

install_packages() {
    "$uv" export --quiet --project "$checkout" --frozen --no-hashes --no-emit-project "${@:2}" |
        "$uv" pip install --quiet --no-config --no-deps --python-platform windows --python-version 3.11 \
            --target "$drive/$1" --requirements -
}

suite() { pytest; }

# build.py leaves the installer out, since makensis is a Linux program here. zlib packs faster than LZMA.
build() {
    rm -rf "$checkout/dist"
    python installer/build.py
    local here=/wine/drive_c/lab/checkout
    inside makensis -V2 '-XSetCompressor /FINAL zlib' "-DPROGRAM=$here/dist/BearingLab" "-DSETUP=$here/dist/installer.exe" \
        "-DVERSION=$(sed -n 's/^VERSION = "\(.*\)"/\1/p' "$checkout/engine/__init__.py")" \
        "-DICON=$here/build/bearinglab.ico" installer/windows/setup.nsi
}

install() {
    windows wine dist/installer.exe /S
    test -e "$shortcut"
    windows wine reg query 'HKCU\Software\Classes\BearingLab.Model\shell\open\command' | grep -F 'BearingLab.exe" "%1"'
}

program() {
    local settings=(BEARINGLAB_PROGRAM="$installed_in_windows")
    pytest tests/frozen --ignore tests/frozen/test_mouse.py
}

mouse100() { by_mouse 100 1366x768; }
mouse150() { by_mouse 150 1920x1080; }

# Takes the scaling in percent and the screen's size. Wine draws the desktop and the title bars itself.
by_mouse() {
    set_value 'HKCU\Control Panel\Desktop' LogPixels REG_DWORD $(($1 * 96 / 100))
    set_value 'HKCU\Software\Wine\Explorer' Desktop REG_SZ shell
    set_value 'HKCU\Software\Wine\Explorer\Desktops' shell REG_SZ "$2"
    inside wineserver --wait
    rm -rf "$work/screenshots/$1"
    mkdir -p "$work/screenshots/$1"
    mount --bind --mkdir "$work/screenshots/$1" "$drive/screenshots"
    local settings=(BEARINGLAB_PROGRAM="$installed_in_windows" BEARINGLAB_SCREENSHOTS='C:\screenshots')
    pytest tests/frozen/test_mouse.py -p no:faulthandler # it would report the exceptions that COM handles itself
}

uninstall() {
    mkdir -p "$user/AppData/Local/BearingLab"
    touch "$installed/mine.blmodel" "$user/AppData/Local/BearingLab/window.ini"
    windows wine "$installed_in_windows\..\Uninstall.exe" /S
    inside wineserver --wait
    test ! -e "$shortcut"
    test "$(ls "$installed")" = mine.blmodel
    test -e "$user/AppData/Local/BearingLab/window.ini"
}

settings=()
mkdir -p "$work"
exec {lock}>"$work/lock"
flock --nonblock "$lock" || { echo "Another run is using $work." >&2 && exit 1; }
set_up_debian
exec {server}< <(Xvfb -displayfd 1 -screen 0 1920x1080x24 -nolisten tcp -noreset 2>/dev/null)
read -r -u "$server" number
display=:$number
set_up_windows
copy_commit
for step in "${steps[@]}"; do
    printf '\n== %s (at %d s)\n' "$step" "$SECONDS"
    "$step"
done
echo "Passed in $SECONDS s: ${steps[*]}"
