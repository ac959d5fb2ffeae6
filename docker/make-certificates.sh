#!/usr/bin/env bash
# Usage: make-certificates.sh DIRECTORY [HOST_NAME | IP_ADDRESS]...
#
# Writes to DIRECTORY a private certificate authority (ca.pem, ca-key.pem), a server certificate
# for loopback and the given hosts (server.pem, server-key.pem), and a client certificate
# (client.pem, client-key.pem). A second run keeps the authority and renews the other two.
set -euo pipefail
directory=${1:?Usage: make-certificates.sh DIRECTORY [HOST_NAME | IP_ADDRESS]...}
shift

# create_certificate NAME VALID_DAYS [OPENSSL_OPTION]... writes NAME.pem and NAME-key.pem.
create_certificate() {
    local name=$1 valid_days=$2 output
    shift 2
    output=$(openssl req -x509 -config /dev/null -subj "/CN=gridwalk-$name" -days "$valid_days" \
        -newkey ec -pkeyopt ec_paramgen_curve:P-256 -noenc -keyout "$name-key.pem" \
        -out "$name.pem" -addext subjectKeyIdentifier=hash "$@" 2>&1) || {
        echo "$output" >&2
        return 1
    }
}

hosts=DNS:localhost,IP:127.0.0.1,IP:::1
for host in "$@"; do
    if [[ $host =~ ^[0-9.]+$|: ]]; then hosts+=,IP:$host; else hosts+=,DNS:$host; fi
done

(umask 077 && mkdir -p "$directory")
cd "$directory"
[[ -e ca.pem ]] || create_certificate ca 3650 \
    -addext basicConstraints=critical,CA:TRUE -addext keyUsage=critical,keyCertSign
signed=(-CA ca.pem -CAkey ca-key.pem -addext authorityKeyIdentifier=keyid
    -addext "basicConstraints=critical,CA:FALSE" -addext "keyUsage=critical,digitalSignature")
create_certificate server 365 "${signed[@]}" -addext extendedKeyUsage=serverAuth \
    -addext "subjectAltName=$hosts"
create_certificate client 365 "${signed[@]}" -addext extendedKeyUsage=clientAuth
