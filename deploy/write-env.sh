#!/bin/sh
# Writes the .env that docker-compose.yml reads, with new random secrets. With a domain, it also turns on HTTPS.
set -eu
cd "$(dirname "$0")/.."

domain=${1-}
case $#:$domain in
  0:) ;;
  1:*[!A-Za-z0-9.-]* | 1:[.-]* | 1: | [!1]:*)
    echo 'Usage: sh deploy/write-env.sh [DOMAIN], with a bare name such as collatz.example.org: no https://, port or path.' >&2
    exit 2
    ;;
esac
if [ -e .env ]; then
  echo "$PWD/.env exists, and is left as it is: PostgreSQL keeps the password that it first started with. Edit the file instead." >&2
  exit 1
fi

secret() { od -An -N24 -tx1 /dev/urandom | tr -d ' \n'; }

# A container reaches an AMD or Intel card through the number of the group that owns it on this machine.
render_group=
for node in /dev/dri/renderD*; do
  if [ -e "$node" ]; then render_group=$(stat -c %g "$node"); fi
done

umask 077
cat > .env <<END
POSTGRES_PASSWORD=$(secret)
COLLATZ_ADMIN_TOKEN=$(secret)

# What runs beside the server, with commas: https, nvidia, amd, intel, cpu.
COMPOSE_PROFILES=${domain:+https}
COLLATZ_DOMAIN=$domain
COLLATZ_PUBLIC_URL=${domain:+https://$domain}
COLLATZ_TRUST_PROXY=${domain:+uniquelocal}
# Where this machine serves plain HTTP.
COLLATZ_PUBLISH=127.0.0.1:8080
# Make this false if Docker is older than 27, or the machine has IPv6 turned off.
COLLATZ_IPV6=true

# For a worker here: the key that "collatz admin init" prints, and the server's address if it is elsewhere.
COLLATZ_KEY=
COLLATZ_SERVER=
RENDER_GROUP=$render_group
END
echo "Wrote $PWD/.env. It holds the admin token: keep a copy."
