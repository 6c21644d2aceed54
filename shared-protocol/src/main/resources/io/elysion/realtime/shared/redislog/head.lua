#!lua flags=no-writes
-- include board.lua
return checked_snapshot()
