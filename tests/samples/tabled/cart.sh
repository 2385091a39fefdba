LIMIT=3
export A=1
add() { local item="$1" b; log "$item" $(total) ${LIMIT}; for x in a; do :; done; }
function total { ./run.sh; }
