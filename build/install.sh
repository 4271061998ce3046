#!/bin/sh
# Puts what `make build` made under $DESTDIR$PREFIX, or takes it away again.
#   build/install.sh [--remove]
set -eu
root=$(cd "$(dirname "$0")/.." && pwd)

# absolute also expands the ~ that some shells leave in NAME=~/path.
absolute() {
  case $1 in
  /* | "") printf %s "$1" ;;
  \~ | \~/*) printf %s "$HOME${1#?}" ;;
  *) printf %s "$PWD/$1" ;;
  esac
}

if [ -z "${PREFIX:-}" ]; then
  if [ "$(id -u)" = 0 ]; then PREFIX=/usr/local; else PREFIX=$HOME/.local; fi
fi
prefix=$(absolute "$PREFIX")
prefix=${prefix%/}
staging=$(absolute "${DESTDIR:-}")
target=$staging$prefix

# each_file calls its argument with a mode, a place and a command that prints the file.
each_file() {
  "$1" 755 bin/sightglass cat "$root/build/bin/sightglass"
  "$1" 755 bin/sightglass-app cat "$root/build/bin/sightglass-app"
  "$1" 644 share/bash-completion/completions/sightglass completion bash
  "$1" 644 share/zsh/site-functions/_sightglass completion zsh
  "$1" 644 share/fish/vendor_completions.d/sightglass.fish completion fish
  [ "$(uname -s)" != Darwin ] || return 0
  "$1" 644 share/icons/hicolor/scalable/apps/sightglass.svg cat "$root/frontend/public/icon.svg"
  "$1" 644 share/icons/hicolor/256x256/apps/sightglass.png cat "$root/app/desktop/icon.png"
  "$1" 644 share/applications/sightglass.desktop desktop_entry
}

completion() { env -i HOME=/nonexistent "$root/build/bin/sightglass" completion "$1"; }

# A desktop's PATH often lacks the prefix, so the entry has the whole path. It is
# escaped twice: as a quoted argument, and then as a value in the file.
desktop_entry() {
  grep -v '^Exec=' "$root/build/linux/sightglass.desktop"
  printf 'Exec="%s" %%F\n' "$(printf %s "$prefix/bin/sightglass-app" | sed 's/["`$\\]/\\&/g; s/\\/\\\\/g; s/%/%%/g')"
}

# put replaces a file by a rename, since the program may be running.
put() {
  mode=$1 file=$target/$2
  shift 2
  mkdir -p "$(dirname "$file")"
  "$@" >"$file.new" || { rm -f "$file.new" && exit 1; }
  chmod "$mode" "$file.new"
  mv -f "$file.new" "$file"
}

remove() { rm -f "$target/$2"; }

if [ "${1:-}" != --remove ]; then
  umask 022
  each_file put
  [ -z "$staging" ] || exit 0
  echo "Installed sightglass and sightglass-app in $prefix/bin."
  case :$PATH: in
  *:"$prefix/bin":*) ;;
  *) echo "That folder is not on your PATH: add it, or use the whole path." ;;
  esac
  exit 0
fi

if [ ! -e "$target/bin/sightglass" ]; then
  each_file remove
  echo "Sightglass is not installed in $target/bin. If it is elsewhere, give that PREFIX."
  exit 0
fi
# The command asks before it changes anything. Under sudo, the home may not be that of whoever answers.
if [ -t 0 ] && [ -t 1 ] && [ -z "$staging${SUDO_USER:-}" ]; then
  echo "The programs go either way. Your wrapped servers and recordings can go too, or stay and keep working."
  "$target/bin/sightglass" uninstall || true # it has said what was kept
elif [ -z "$staging" ]; then
  "$root/build/linux/postrm.sh" remove
fi
each_file remove
echo "Removed Sightglass from $target/bin."
