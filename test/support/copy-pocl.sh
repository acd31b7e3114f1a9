#!/usr/bin/env bash
# Usage: copy-pocl.sh FOLDER
# Makes FOLDER/lib/copy/libpocl.so.2, a second driver that works as the installed PoCL does.
set -euo pipefail
installed=$(/sbin/ldconfig -p | sed -n 's,.*=> \(.*\)/libpocl.so.2$,\1,p')
mkdir -p "$1/lib/copy"
cp "$installed/libpocl.so.2" "$1/lib/copy"
# It looks for its other files from where it lies.
ln -sfn "$installed/pocl" "$1/lib/copy/pocl"
ln -sfn /usr/share "$1/share"
