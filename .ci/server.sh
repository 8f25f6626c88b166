# Sourced by a step: starts the gridpathd on PATH, and sets $address and $scratch.
# Both go away when the step ends.
scratch=$(mktemp -d)
touch "$scratch/server.log"
gridpathd --listen 127.0.0.1:0 --store mem:// --drain-delay 0 2>"$scratch/server.log" &
server=$!
trap 'kill "$server"; wait "$server"; rm -rf "$scratch"' EXIT

for _ in {1..100}; do
  address=$(grep -m1 -oE '127\.0\.0\.1:[1-9][0-9]*' "$scratch/server.log") && break
  sleep 0.1
done
[[ $address ]] || { cat "$scratch/server.log" >&2; exit 1; }
