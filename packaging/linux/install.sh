#!/bin/sh
# Enters the app in this user's menu, lets it open .kldgui files, and links it as ~/.local/bin/kldgui.
# The app stays in this folder. "install.sh --remove" takes the entries away again.
set -eu
app=$(dirname "$(readlink -f "$0")")
data=${XDG_DATA_HOME:-$HOME/.local/share}
entry=$data/applications/kldgui.desktop
type=$data/mime/packages/kldgui.xml
icon=$data/icons/hicolor/scalable/apps/kldgui.svg
link=$HOME/.local/bin/kldgui

# A kldgui that pip or pipx has put there is not ours to replace.
link_is_ours() {
    [ -L "$link" ] && { [ ! -e "$link" ] || [ -d "$(dirname "$(readlink -f "$link")")/_internal" ]; }
}

case ${1:-} in
"")
    mkdir -p "${entry%/*}" "${type%/*}" "${icon%/*}" "${link%/*}"
    # A desktop entry escapes these characters twice: as an argument, and as a string.
    program=$(printf '%s' "$app/kldgui" | sed -e 's/\\/\\\\\\\\/g' -e 's/["`$]/\\\\&/g' -e 's/%/%%/g')
    { grep -v '^Exec=' "$app/desktop/kldgui.desktop" && printf 'Exec="%s" %%F\n' "$program"; } >"$entry"
    cat "$app/desktop/kldgui.xml" >"$type"
    cat "$app/desktop/kldgui.svg" >"$icon"
    if link_is_ours || [ ! -e "$link" ]; then
        ln -sf "$app/kldgui" "$link"
    else
        echo "$link is another program, and is left as it is."
    fi
    said="kldgui is in your menu. If you move this folder, run install.sh again."
    ;;
--remove)
    rm -f "$entry" "$type" "$icon"
    if link_is_ours; then rm "$link"; fi
    said="kldgui is out of your menu. Your projects are untouched, and you can delete this folder."
    ;;
*)
    echo "Usage: install.sh [--remove]" >&2
    exit 2
    ;;
esac

# A desktop that reads these caches comes with the programs that write them.
update-mime-database "$data/mime" 2>/dev/null || true
update-desktop-database "$data/applications" 2>/dev/null || true
echo "$said"
