#!/bin/sh
# Works on a scratch Wine prefix in FOLDER, with a home of its own and a clean environment.
#   prefix.sh FOLDER create
#   prefix.sh FOLDER run [NAME=VALUE...] COMMAND...
#   prefix.sh FOLDER end
set -eu
folder=$1 action=$2
shift 2

isolated() {
  env -i PATH=/usr/bin:/bin LANG=C.UTF-8 HOME="$folder/home" WINEPREFIX="$folder/prefix" \
    WINEDEBUG=-all WINEDLLOVERRIDES='mscoree,mshtml,winemenubuilder.exe=' "$@"
}

case $action in
create)
  mkdir -p "$folder/home"
  isolated wine wineboot --init >"$folder/boot.log" 2>&1 || { cat "$folder/boot.log" >&2 && exit 1; }
  # Go needs ProcessPrng, which Wine 8 lacks.
  stub=$folder/prefix/drive_c/windows/system32/bcryptprimitives.dll
  if [ ! -e "$stub" ]; then
    printf 'LIBRARY bcryptprimitives\nEXPORTS\nProcessPrng=advapi32.SystemFunction036\n' >"$folder/stub.def"
    x86_64-w64-mingw32-ld --shared -e 0 "$folder/stub.def" -o "$stub"
  fi
  ;;
run) isolated "$@" ;;
end)
  # Each prefix has a server of its own, so this ends only what was started in it.
  isolated wineserver -k 2>/dev/null || true
  isolated wineserver -w
  ;;
esac
