#!/usr/bin/env bash
# gather.sh BUILD ROOT fills ROOT with the contents of the image: the programs, the maps and the
# shared libraries that the programs load.
set -euo pipefail
build=$1 root=$2

DESTDIR=$root cmake --install "$build" --component programs --strip

# With no map named, the server then serves whatever is mounted on /maps.
mv "$root/usr/share/gridwalk/maps" "$root/maps"
ln -s /maps "$root/usr/share/gridwalk/maps"

# A library's package record tells vulnerability scanners its version.
records=$root/var/lib/dpkg/status.d
mkdir -p "$records"
for library in $(ldd "$root"/usr/bin/* | grep -oP '/\S+(?= \(0x)' | sort -u); do
    package=$(dpkg-query --search "*/${library##*/}" | grep -oPm1 '^[^ :]+(?=:)')
    dpkg-query --status "$package" >"$records/$package"
    cp --parents --dereference "$library" "/usr/share/doc/$package/copyright" "$root"
done
cp --parents --dereference /etc/os-release "$root"
