#!/bin/sh
# Puts BearingLab, as it lies in this folder, into this user's menu and makes it open .blmodel files.
# With --remove, takes it out again. Needs no administrator.
set -eu
here=$(cd "$(dirname "$0")" && pwd)
share=${XDG_DATA_HOME:-$HOME/.local/share}
entry=$share/applications/bearinglab.desktop
icon=$share/icons/hicolor/256x256/apps/bearinglab.png
types=$share/mime/packages/bearinglab.xml

if [ "${1:-}" = --remove ]; then
    rm -f "$entry" "$icon" "$types"
    echo "BearingLab is no longer in the menu."
else
    mkdir -p "${entry%/*}" "${icon%/*}" "${types%/*}"
    cat "$here/bearinglab.png" >"$icon"
    # A desktop entry unescapes its command twice.
    # shellcheck disable=SC2016
    program=$(printf '%s' "$here/bearinglab" | sed 's/["`$\\]/\\&/g; s/\\/\\\\/g; s/%/%%/g')
    {
        grep -v '^Exec=' "$here/bearinglab.desktop"
        printf 'Exec="%s" %%F\n' "$program"
    } >"$entry"
    cat >"$types" <<'END'
<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-bearinglab-model">
    <comment>BearingLab model</comment>
    <icon name="bearinglab"/>
    <glob pattern="*.blmodel"/>
  </mime-type>
</mime-info>
END
    echo "BearingLab is now in the menu."
fi
update-mime-database "$share/mime" 2>/dev/null || true
update-desktop-database "$share/applications" 2>/dev/null || true
