#!/bin/sh
# Records the binlogs in one of the folders beside this script again, from a server on this machine:
#
#   record.sh mariadb ./hivesync mysql     (after ./hivesync up)
#   record.sh mysql ./hivesync mysql       (after ./hivesync up --source mysql-8.4)
#
# The words after the folder's name are the command of a client that logs in as an administrator. The scripts beside
# this one run on both servers, and those inside a folder only on that server. Each runs in an empty database named
# "recorded" and in a binlog file of its own, which becomes NAME.binlog. Whatever it selects becomes NAME.tsv.
set -eu

here=$(dirname "$0")
folder=$here/$1
shift

for script in "$here"/*.sql "$folder"/*.sql; do
  name=$folder/$(basename "$script" .sql)
  "$@" --execute 'DROP DATABASE IF EXISTS recorded; FLUSH BINARY LOGS'
  files=$("$@" --skip-column-names --execute 'SELECT @@log_bin_basename')
  file=$("$@" --skip-column-names --execute 'SHOW BINARY LOGS' | tail -n 1 | cut -f 1)
  {
    echo 'CREATE DATABASE recorded CHARACTER SET utf8mb4; USE recorded;'
    cat "$script"
    echo 'FLUSH BINARY LOGS;'
  } | "$@" --default-character-set=utf8mb4 --skip-column-names --raw >"$name.tsv"
  [ -s "$name.tsv" ] || rm "$name.tsv"
  cat "$(dirname "$files")/$file" >"$name.binlog"
done
"$@" --execute 'DROP DATABASE recorded'
